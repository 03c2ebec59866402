graph: tools.yaml
cases:
  - name: a model sees the items once, and only the page that failed is tried again
    models: {desk: [{calls: [{tool: list}]}, {text: Two., request_contains: '{"status":200,"items":[1,2]}'}]}
    replies:
      list:
        - body: {data: [1], next: c2}
        - {status: 503, request_contains: cursor=c2}
        - {body: {data: [2]}, request_contains: cursor=c2}
    expect: {status: succeeded}

  - name: a model sees a file's value, and not its bytes
    models: {desk: [{calls: [{tool: invoice}]}, {text: Here., request_contains: '"name":"invoice.pdf"', request_lacks: "%PDF"}]}
    replies: {invoice: [{headers: {Content-Type: application/pdf}, body: "%PDF-1.7"}]}
    expect: {status: succeeded}

  - name: a form has no field for an argument that was left out
    models: {desk: [{calls: [{tool: note, args: {text: a&b}}]}, {text: Noted.}]}
    replies: {note: [{request_contains: text=a%26b, request_lacks: topic=}]}
    expect: {status: succeeded}
