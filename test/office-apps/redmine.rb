# The first data of a Redmine in Chinese. The argument is the administrator's password.
Redmine::DefaultData::Loader.load('zh')
Setting.default_language = 'zh'
Setting.login_required = '1'
Setting.force_default_language_for_anonymous = '1'
Setting.per_page_options = '2,50'
Setting.issue_list_default_columns = %w[tracker status priority subject due_date estimated_hours]
User.find_by(login: 'admin').update!(password: ARGV[0], must_change_passwd: false, language: 'zh')
Project.create!(name: '设备维修', identifier: 'repairs', trackers: Tracker.all, enabled_module_names: ['issue_tracking'])
{ '费用' => 'float', '已付款' => 'bool' }.each do |name, format|
  IssueCustomField.create!(name: name, field_format: format, edit_tag_style: 'check_box', is_for_all: true, trackers: Tracker.all)
end
