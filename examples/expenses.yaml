# yaml-language-server: $schema=../schema/flow.schema.json
#
# Start the demo site with `sidehand demo --serve`, then, with the URL that it prints:
#   sidehand run examples/expenses.yaml --rows examples/expenses.csv --out expenses-run --origin URL
version: 1
name: Expense claims
url: http://127.0.0.1:4848/
steps:
  - fill:
      Description: '{{description}}'
      Category: '{{category}}'
      Date: '{{date}}'
      Amount: '{{amount}}'
      Bill to client: '{{billable}}'
  - upload: { to: Receipt, files: ['receipts/{{receipt}}'] }
    when: '{{receipt}}'
  - click: Submit claim
    commit: true
    dialog: accept
  - expect: { text: Saved }
  - read: { from: Reference, as: reference }
  - download: { from: Receipt, as: '{{reference}}.txt' }
    when: '{{receipt}}'
check:
  url: /claims/{{reference}}
