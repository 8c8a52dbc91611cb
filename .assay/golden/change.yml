# A change that claims to be a move, and hides an edit.
steps:
  - use: sign-in
    with: {role: reviewer, page: /repos/shop/changes/2}
  - expect: {text: edited on the way}
