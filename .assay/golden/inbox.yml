viewports:
  wide: {width: 1280, height: 720}
  phone: {width: 390, height: 720}
color_schemes: [light, dark]
steps:
  - use: sign-in
    with: {role: maintainer, page: /}
  - expect: {role: heading, name: Inbox}
