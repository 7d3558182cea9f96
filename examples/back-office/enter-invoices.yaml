# yaml-language-server: $schema=../../schema/flow.schema.json
version: 1
name: Enter invoices
url: http://127.0.0.1:8000/admin/office/invoice/add/
group_by: invoice
setup:
  - navigate: /admin/login/
  - fill: { Username: clerk, Password: { secret: ADMIN_PASSWORD } }
  - click: Log in
  - expect: { text: Log out }
steps:
  - fill: { Number: '{{invoice}}', Customer: '{{customer}}', Date: '{{date}}' }
  - lines: { Description: '{{item}}', Quantity: '{{quantity}}', Unit price: '{{price}}' }
    add: Add another Line
  - { click: Save, commit: true }
  - expect: { text: was added successfully }
    rejected: { text: Please correct the error }
check:
  url: /admin/office/invoice/?q={{invoice}}
  find: { Number: '{{invoice}}' }
  open: true
