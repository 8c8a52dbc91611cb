parameters:
  role:
  page:
steps:
  - goto: ${page}
  - click: {role: button, name: "Sign in as ${role}"}
