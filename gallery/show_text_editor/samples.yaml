product description:
  input:
    label: Teapot description
    maxLength: 300
    content: |-
      A cast-iron teapot that keeps 0.8 litres hot through a long breakfast.

      The inside is enamelled, so it will not rust or hold the taste of yesterday's tea. The steel strainer lifts out.

read-only markdown:
  input:
    label: Release notes
    filename: release notes.md
    format: markdown
    editable: false
    content: "## January\n\n- Gift wrapping at checkout\n- **Faster** search"

blank draft:
  input: {label: Your reply, content: ""}

not started:
  description: The text has not begun to arrive.
  state: input-streaming
  input: {label: Teapot description}

right to left and too long:
  input:
    label: وصف المنتج
    direction: rtl
    maxLength: 40
    content: إبريق شاي من الحديد الزهر يحافظ على حرارة الشاي طوال الإفطار. السعة 0.8 لتر.
