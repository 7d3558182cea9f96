# yaml-language-server: $schema=../../schema/flow.schema.json
version: 1
name: Update or create customers
url: http://127.0.0.1:8000/admin/office/customer/?q={{email}}
key: email
empty: keep
setup:
  - navigate: /admin/login/
  - fill: { Username: clerk, Password: { secret: ADMIN_PASSWORD } }
  - click: Log in
  - expect: { text: Log out }
steps:
  - if: { role: cell, name: '{{email}}' }
    then:
      - click: { role: link, within: '{{email}}' }
    else:
      - click: Add customer
  - fill: { Name: '{{name}}', Email: '{{email}}', Phone: '{{phone}}', Credit limit: '{{credit limit}}' }
  - { click: Save, commit: true }
  - expect: { text: successfully }
    rejected: { text: Please correct the error }
check:
  url: /admin/office/customer/?q={{email}}
  find: { Email: '{{email}}' }
  skip_existing: true
