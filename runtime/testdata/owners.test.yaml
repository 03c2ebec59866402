graph: owners.yaml
cases:
  - name: an output waits when a tool delivered to the same place, spelled otherwise
    input: {room: ops}
    models: {a: [{calls: [{tool: post, args: {room: ops}}]}, {text: Posted.}]}
    replies: {post: [{}]}
    expect:
      status: waiting
      pending: [{node: announce, kind: approval}]
      that: ['pending[0].reason contains "post has already delivered"']

  - name: a tool that failed there is no rival
    input: {room: ops}
    models: {a: [{calls: [{tool: post, args: {room: ops}}]}, {text: Not posted.}]}
    replies: {post: [{status: 403}], announce: [{}], audit: [{}], fallback: [{}]}
    expect: {status: succeeded}

  - name: an output with a channel name sends all the same, and a step paired by name is superseded
    models: {a: [{calls: [{tool: post, args: {room: audit}}, {tool: page}]}]}
    replies: {post: [{}], page: [{}], announce: [{}], audit: [{}]}
    expect:
      effects: [{node: post}, {node: page}, {node: announce}, {node: audit, status: delivered}, {node: fallback, status: superseded, owner: page}]

  - name: a paired write on the error branch waits while its tool is in doubt
    models: {a: [{calls: [{tool: page}]}]}
    replies: {page: [{error: timeout}]}
    expect:
      nodes: {a: failed}
      effects: [{node: page, status: in_doubt}]
      pending: [{node: fallback, kind: approval}]
