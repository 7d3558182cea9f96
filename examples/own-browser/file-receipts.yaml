# yaml-language-server: $schema=../../schema/flow.schema.json
#
# Works in new tabs of the browser in which you are signed in to the portal, so it needs no password:
#   sidehand run file-receipts.yaml --rows receipts.csv --out receipts-run --own-browser
version: 1
name: File receipts
url: https://portal.example.com/receipts/new
signed_out: { url_contains: /login }
key: reference
steps:
  - fill: { Reference: '{{reference}}' }
  - upload: { to: Receipt, files: '../receipts/{{file}}' }
  - click: File receipt
    commit: true
  - expect: { text: Filed }
  - download: { from: Confirmation, as: '{{reference}}.txt' }
check:
  url: /receipts
  find: { Reference: '{{reference}}' }
  compare: { File: '{{file}}' }
