from fable_gallery.cli import main

main()
