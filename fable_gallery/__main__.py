from fable_gallery.cli import main

main(prog_name="fable-gallery")
