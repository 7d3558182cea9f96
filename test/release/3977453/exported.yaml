# Exported from a recording. Before running it over rows, put "{{column}}" in place of the values,
# add "commit: true" to the step that submits, and an expect after it.

version: 1
name: recording
url: http://claims.test/new
steps:
  - click: { role: button, name: Pick, within: Meals }
  - fill:
      - { role: textbox, name: Full name *, value: Eve }
  - fill:
      - { role: combobox, name: Country, value: Guinea }
  - click: { role: button, name: Submit }
    dialog: accept
  - expect:
      - { text: Saved }
