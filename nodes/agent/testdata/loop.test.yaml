graph: loop.yaml
cases:
  - name: narration is never part of the answer
    models:
      clerk:
        - {text: Let me check the shelf., calls: [&look {tool: shelf, args: {id: 1}}], usage: {input_tokens: 5, output_tokens: 1}}
        - {text: It is in., request_contains: '"copies":2', request_lacks: session=1, usage: {input_tokens: 7, output_tokens: 2}}
    replies:
      shelf: [{body: {copies: 2}, headers: {Set-Cookie: session=1}, request_lacks: branch}]
      notify: [{request_lacks: check the shelf}]
    expect:
      output: It is in.
      that:
        - 'nodes.clerk.counts == {iterations: 2, rewrites: 0, provider_retries: 0, tool_calls: 1}'
        - nodes.clerk.stop_reason == "answered"
        - 'nodes.clerk.usage == {input_tokens: 12, output_tokens: 3}'

  - name: a short answer is an answer, and usage that was not reported is unknown
    models: {clerk: [{text: No.}]}
    replies: {notify: [{}]}
    expect: {output: No., that: [nodes.clerk.usage == nil]}

  - name: the agent is told of its outputs by kind and label only
    models:
      clerk:
        - {text: Yes., request_contains: ['webhook "Tell the reader"', delivery is automatic], request_lacks: hidden.example, tools: [shelf, reserve, ring]}
    replies: {notify: [{}]}
    expect: {status: succeeded}

  - name: text from outside stays text, and ids keep every digit
    input: {q: "{{ input.secret }}", secret: classified}
    models:
      clerk:
        - {calls: [{tool: reserve, args: {id: 9007199254740993}}], request_contains: "Asked: {{ input.secret }}", request_lacks: classified}
        - text: &awkward "She said \"yes\" \\ then\nleft {{ input.secret }}"
    replies:
      reserve: [{request_contains: '{"book":9007199254740993}'}]
      notify: [{request_contains: *awkward, request_lacks: classified}]
    expect: {output: *awkward}

  - name: recovering moves only provider_retries
    models:
      clerk:
        - error: {status: 429, retry_after: 20s}
        - {text: Half an ans, error: broken_stream}
        - calls: [*look]
        - {}
        - text: "  "
        - text: It is in.
    replies: {shelf: [{}], notify: [{}]}
    expect:
      output: It is in.
      events:
        - {type: model.retried, data: {kind: rate_limit, attempt: 1, wait_ms: 20000}}
        - {type: model.retried, data: {kind: broken_stream, attempt: 2}}
        - model.responded
        - {type: model.retried, data: {kind: empty, attempt: 1}}
        - {type: model.retried, data: {kind: empty, attempt: 2}}
      that: ['nodes.clerk.counts == {iterations: 2, rewrites: 0, provider_retries: 4, tool_calls: 1}']

  - name: spent provider_retries fail the agent
    models: {clerk: [{error: {status: 503}}, {error: unreachable}, {error: {status: 500}}]}
    expect: {error: {code: provider_error, node: clerk}, effects: [], that: [run.error.details.counts.provider_retries == 2]}

  - name: what cannot recover is not retried
    models: {clerk: [{error: {status: 429, code: insufficient_quota}}]}
    expect: {error: {code: provider_error}}

  - name: a wait past the timeout is not waited for
    models: {clerk: [{error: {status: 429, retry_after: 1h}}]}
    expect: {error: {code: provider_error}, that: [run.error.message contains "past the node's timeout"]}

  - name: a retry after a write repeats only the model call
    models: {clerk: [{calls: [&hold {tool: reserve, args: {id: 1}}]}, {error: {status: 500}}, {text: Reserved.}]}
    replies: {reserve: [{}], notify: [{}]}
    expect:
      effects: [{node: reserve, status: delivered, attempts: 1}, {node: notify, status: delivered}]

  - name: at the iteration limit no call runs and nothing is delivered
    models: {clerk: [{calls: [*look]}, {calls: [*look]}, {calls: [*look]}, {text: Nearly there., calls: [*hold]}]}
    replies: {shelf: [{}, {}, {}]}
    expect:
      status: failed
      error: {code: max_iterations}
      output: null
      effects: []
      that: [run.error.details.candidate == nil, run.error.details.counts.iterations == 4]

  - name: a response that was cut off runs no call
    models: {clerk: [{text: I will, calls: [*hold], finish: truncated}]}
    expect: {error: {code: truncated}, effects: [], events: [tool.refused]}

  - name: a refusal is not an answer
    models: {clerk: [{text: I cannot help., finish: refused}]}
    expect: {error: {code: refused}, effects: []}

  - name: work past the timeout stops the agent
    models: {clerk: [{calls: [*look], takes: 4m}, {calls: [*look], takes: 2m}]}
    replies: {shelf: [{}]}
    expect: {error: {code: timeout}}

  - name: a bad call goes back to the model, and nothing runs
    models:
      clerk:
        - calls: [{tool: shelv, args: {id: 1}}, {tool: shelf, args: {id: one}}, {tool: reserve, args: '{"id": '}, {tool: ring, args: '[1]'}]
        - {text: Sorry., request_contains: ['no tool "shelv"; did you mean shelf?', "id: got string, want integer", not valid JSON, must be a JSON object]}
    replies: {notify: [{}]}
    expect: {effects: [{node: notify}], that: [nodes.clerk.counts.tool_calls == 0, 'count(events, .type == "tool.refused") == 4']}

  - name: a tool's own retries come before the model hears of a failure
    models: {clerk: [{calls: [*look]}, {text: The catalogue is down., request_contains: "502 Bad Gateway: try later"}]}
    replies: {shelf: [{error: refused}, {error: timeout}, {status: 502, body: try later}], notify: [{}]}
    expect: {status: succeeded, that: [nodes.clerk.counts.provider_retries == 0]}

  - name: the same write is not sent twice, unless it is repeatable
    models:
      clerk:
        - calls: [*hold, {tool: ring}]
        - calls: [*hold, {tool: reserve, args: {id: 2}}, {tool: ring}]
        - {text: Done., request_contains: already been delivered}
    replies: {reserve: [{}, {request_contains: '"book":2'}], ring: [{}, {}], notify: [{}]}
    expect:
      effects: [{node: reserve}, {node: ring}, {node: reserve}, {node: ring}, {node: notify}]
      events: [{type: tool.refused, node: reserve, data: {error: {code: already_done}}}]

  - name: a read that follows a write runs after it
    models: {clerk: [{calls: [*hold, *look]}, {text: Done.}]}
    replies: {reserve: [{}], shelf: [{}], notify: [{}]}
    expect:
      events: [{type: tool.finished, node: reserve}, {type: tool.started, node: shelf}]

  - name: a write in doubt never reaches the model
    models: {clerk: [{calls: [*hold]}]}
    replies: {reserve: [{error: cut}]}
    decisions: {reserve: [fail]}
    expect: {error: {code: in_doubt, node: clerk}, effects: [{node: reserve, status: in_doubt}]}
