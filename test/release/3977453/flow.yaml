version: 1
name: Claims
url: http://claims.test/new
steps:
  - click: Pick
    within: '{{kind}}'
  - fill: { Full name: '{{name}}', Country: '{{country}}' }
  - click: Submit
    commit: true
    dialog: accept
  - expect: { text: Saved }
  - read: { from: Reference, as: reference }
