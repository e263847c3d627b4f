from fable_gallery.tooling.cli import main

main()
