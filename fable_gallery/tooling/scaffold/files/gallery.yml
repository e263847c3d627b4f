# Each preview is photographed in every theme and at every width.
themes: [light, dark]
widths: [720, 360]
