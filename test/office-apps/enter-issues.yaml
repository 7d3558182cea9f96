version: 1
url: http://127.0.0.1:3000/projects/repairs/issues/new
key: subject
signed_out: { url_contains: /login }
setup:
  - fill: { 登录名: admin, 密码: { secret: PASSWORD } }
  - click: { role: button, name: 登录 }
steps:
  - fill:
      主题: '{{subject}}'
      优先级: '{{priority}}'
      计划完成日期: '{{due}}'
      费用: '{{cost}}'
      已付款: '{{paid}}'
  - { click: 创建, commit: true }
  - expect: { text: 已创建 }
check:
  url: /projects/repairs/issues
  find: { 主题: '{{subject}}' }
  open: true
