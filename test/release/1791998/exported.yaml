version: 1
name: recording
url: http://claims.test/new
steps:
  - click: { name: Pick, within: Meals }
  - fill: { Full name: Eve, Country: Guinea }
  - click: Submit
    commit: true
    dialog: accept
  - expect: { text: Saved }
