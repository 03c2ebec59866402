graph: context.yaml
cases:
  - name: old results give way first, with a mark, and the model can ask for one again
    facts: &small {m/x: {context_tokens: 800}}
    replies:
      page:
        - body: &amber >-
            amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber
            amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber
            amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber
            amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber
            amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber amber
        - body: &birch >-
            birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch
            birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch
            birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch
            birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch
            birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch birch
        - body: &cedar >-
            cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar
            cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar
            cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar
            cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar
            cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar cedar
        - body: &delta >-
            delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta
            delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta
            delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta
            delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta
            delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta delta
    models:
      reader:
        - &read {calls: [{tool: page}]}
        - *read
        - *read
        - {<<: *read, request_contains: amber, tools: [page]}
        - calls: [{tool: recall_result, args: {id: 1}}, {tool: recall_result, args: {id: 9}}]
          tools: [page, recall_result]
          request_contains: [Read the book., 'call recall_result with {"id": 1}', delta]
          request_lacks: amber
        - {text: Read., request_contains: [amber, no removed result has that id]}
    expect:
      events: [{type: context.trimmed, data: {results: 3, turns: 0}}, {type: context.recalled, data: {id: 1}}]
      that: [nodes.reader.counts.tool_calls == 4]

  - name: a provider that finds the request too long gets a shorter one, which is no retry
    replies: {page: [{body: *amber}, {body: *birch}]}
    models: {reader: [*read, *read, {error: too_long, request_contains: amber}, {text: Read., request_contains: birch, request_lacks: amber}]}
    expect:
      events: [{type: model.failed, data: {kind: too_long}}, context.trimmed, model.responded]
      that: ['nodes.reader.counts == {iterations: 3, rewrites: 0, provider_retries: 0, tool_calls: 2}']

  - name: with nothing left to give way, too long is a provider's error
    models: {reader: [{error: too_long}]}
    expect: {error: {code: provider_error}}

  - name: earlier turns give way whole, the oldest first
    facts: *small
    memory:
      - &turn {kind: turn, node: reader, conversation: c, speeches: [{role: user, text: *amber}, {role: tool, tool: page, text: page one}, {role: assistant, text: *birch}]}
      - {<<: *turn, speeches: [{role: user, text: *cedar}, {role: assistant, text: *delta}]}
    conversation: c
    models: {reader: [{text: Read., request_contains: [cedar, delta], request_lacks: [amber, page one, birch]}]}
    expect: {events: [{type: context.trimmed, data: {turns: 1}}]}

  - name: a long result is cut, with a mark, and the journal keeps it whole
    facts: *small
    replies: {page: [{body: [*amber, *birch, the end]}]}
    models: {reader: [*read, {text: Read., request_contains: "[Cut: only the first 640 of", request_lacks: the end}]}
    expect: {events: [{type: tool.finished, data: {result: {body: [*amber, *birch, the end]}}}]}
