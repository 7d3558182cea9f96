version: 1
url: http://127.0.0.1:3000/projects/repairs/issues?set_filter=1&subject=~{{subject}}
key: subject
empty: keep
signed_out: { url_contains: /login }
setup:
  - navigate: /login
  - fill: { 登录名: admin, 密码: { secret: PASSWORD } }
  - click: { role: button, name: 登录 }
steps:
  - click: { role: link, name: '{{subject}}' }
  - click: { role: link, name: 编辑, nth: first }
  - fill: { 优先级: '{{priority}}', 计划完成日期: '{{due}}' }
  - { click: 提交, commit: true }
  - expect: { text: 更新成功 }
check:
  find: { 主题: '{{subject}}' }
  skip_existing: true
