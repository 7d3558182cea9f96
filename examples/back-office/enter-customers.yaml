# yaml-language-server: $schema=../../schema/flow.schema.json
version: 1
name: Enter customers
url: http://127.0.0.1:8000/admin/office/customer/add/
setup:
  - navigate: /admin/login/
  - fill: { Username: clerk, Password: { secret: ADMIN_PASSWORD } }
  - click: Log in
  - expect: { text: Log out }
steps:
  - fill:
      Name: '{{name}}'
      Email: '{{email}}'
      Phone: '{{phone}}'
      Country: '{{country}}'
      Customer since: '{{since}}'
      Credit limit: '{{credit limit}}'
  - { click: Save, commit: true }
  - expect: { text: was added successfully }
    rejected: { text: Please correct the error }
check:
  url: /admin/office/customer/
  find: { Email: '{{email}}' }
