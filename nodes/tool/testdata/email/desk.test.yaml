graph: desk.yaml

cases:
  - name: the output sends an answer in text, with a file whose bytes are not there
    input:
      from: Zoë <zoe@example.com>
      text: When do you open?
      file: {name: hours.pdf, type: application/pdf, size: 9, digest: abababababababababababababababababababababababababababababababab}
    models: {desk: [{text: At nine.}]}
    replies:
      answer: [{request_contains: ['To: "Zoë" <zoe@example.com>', "Subject: Your question", "Attachment: hours.pdf", At nine.]}]
    expect:
      effects: [{node: answer, status: delivered, channel: "mail to {{ input.from }}"}]
      that: ['nodes.answer.recipients == ["zoe@example.com"]']

  - name: the terminal tool stands in for the output
    input: &input {from: zoe@example.com, text: When do you open?}
    models: &replies {desk: [{calls: [{tool: reply, args: {text: At nine.}}]}]}
    decisions: {reply: [approve]}
    replies: {reply: [{result: queued as 7}]}
    expect:
      effects: [{node: reply, status: delivered}, {node: answer, status: superseded}]
      that: ['nodes.answer.response == "queued as 7"']

  - name: a mail in doubt is not sent again
    input: *input
    models: *replies
    decisions: {reply: [approve]}
    replies: {reply: [{error: cut}]}
    expect: {status: waiting, effects: [{node: reply, status: in_doubt}]}

  - name: a model hears that a mail was sent, and not who is in bcc
    input: *input
    models:
      desk:
        - calls: [{tool: notify}]
        - {text: Passed on., request_contains: "Sent: the mail server took it", request_lacks: audit@}
    replies: {notify: [{request_contains: "Bcc: audit@example.com"}], answer: [{declined: 550 No such mailbox}]}
    expect:
      error: {code: smtp_error, node: answer}
      effects: [{node: notify, status: delivered}, {node: answer, status: failed}]

  - name: the output waits if a tool has mailed the same address
    input: {from: Boss <MANAGER@example.com>, text: Hello}
    models: {desk: [{calls: [{tool: notify}]}, {text: Passed on.}]}
    replies: {notify: [{}]}
    expect: {status: waiting, pending: [{node: answer, kind: approval}]}
