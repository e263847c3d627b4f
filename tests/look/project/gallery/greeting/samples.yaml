morning:
  input: Good morning
