# yaml-language-server: $schema=../../schema/flow.schema.json
version: 1
name: Enter the bills in the inbox
url: http://127.0.0.1:8000/admin/office/bill/add/
rows:
  files: inbox/*.pdf
  read: { number: Invoice number, supplier: Supplier, date: Invoice date, total: Total }
setup:
  - navigate: /admin/login/
  - fill: { Username: clerk, Password: { secret: ADMIN_PASSWORD } }
  - click: Log in
  - expect: { text: Log out }
steps:
  - fill: { Number: '{{number}}', Supplier: '{{supplier}}', Date: '{{date}}', Total: '{{total}}' }
  - upload: { to: Document, files: '{{file}}' }
  - { click: Save, commit: true }
  - expect: { text: was added successfully }
check:
  url: /admin/office/bill/
  find: { Number: '{{number}}' }
  pages: all
