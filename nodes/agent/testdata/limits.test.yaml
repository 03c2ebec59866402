graph: limits.yaml
cases:
  - name: a budget in tokens is checked before each call
    input: &tokens {of: tokens}
    models: {counted: [{calls: &look [{tool: look}], usage: {input_tokens: 40, output_tokens: 9}}, {calls: *look, usage: {input_tokens: 50, output_tokens: 1}}]}
    replies: {look: [{}, {}]}
    expect: {error: {code: budget_exceeded, details: {usage: {input_tokens: 90, output_tokens: 10}}}}

  - name: a spent budget keeps the judge from being asked, so there is no answer
    input: *tokens
    models: {counted: [{text: Yes., usage: {input_tokens: 100}}]}
    expect: {error: {code: budget_exceeded, details: {candidate: {text: Yes.}, verdict: null}}}

  - name: the judge's tokens count
    input: *tokens
    models: {counted: [{text: Yes., usage: {input_tokens: 10}}]}
    judges: {counted: [{good: {score: 0, reason: No.}, usage: {input_tokens: 90}}]}
    expect: {error: {code: budget_exceeded}}

  - name: the last call may pass the budget
    input: *tokens
    models: {counted: [{text: Yes., usage: {input_tokens: 99}}]}
    judges: {counted: [{good: &good {score: 1, reason: Fine.}, usage: {input_tokens: 500}}]}
    expect: {status: succeeded, that: [run.usage.input_tokens == 599]}

  - name: an empty response is paid for
    input: *tokens
    models: {counted: [{usage: {input_tokens: 100}}]}
    expect: {error: {code: budget_exceeded}, events: [model.retried]}

  - name: usage that was not reported is estimated for the budget, and stays unknown
    input: *tokens
    models: {counted: [{calls: *look}, {calls: *look}]}
    replies: {look: [{body: "word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word "}, {}]}
    expect: {error: {code: budget_exceeded, details: {usage: null}}, that: [run.usage == nil]}

  - name: cost is counted per call, node and run, with cached tokens and the judge at their own prices
    input: &usd {of: usd}
    facts: &prices
      m/x: &x {price: {input: 2, output: 10, cache_read: 0.2, cache_write: 3}}
      m/strict: {price: {input: 5, output: 20}}
    models: {priced: [{text: Yes., model: m/x, usage: {input_tokens: 1700, cache_read_tokens: 1000, cache_write_tokens: 200, output_tokens: 100}}]}
    judges: {priced: [{good: *good, model: m/strict, usage: {input_tokens: 200, output_tokens: 10}}]}
    expect:
      events: [{type: model.responded, data: {usage: {usd: 0.0028}}}, {type: judge.responded, data: {usage: {usd: 0.0012}}}]
      that: [nodes.priced.usage.usd == 0.004, run.nodes.priced.usage.usd == 0.004, run.usage.usd == 0.004]

  - name: a budget in dollars counts the judge, and a cost that the provider states
    input: *usd
    facts: *prices
    models: {priced: [{text: Yes., usage: {input_tokens: 1, usd: 0.005}}]}
    judges: {priced: [{good: {score: 0, reason: No.}, usage: {input_tokens: 1000}}]}
    expect: {error: {code: budget_exceeded, message: "priced has spent $0.01, and its budget is $0.01"}}

  - name: a budget in dollars on a model with no price is an error, before any call
    input: *usd
    expect: {error: {code: unknown_price}, that: [run.error.message contains "m/x"]}

  - name: so is a judge with no price
    input: *usd
    facts: {m/x: *x}
    models: {priced: [{text: Yes.}]}
    expect: {error: {code: unknown_price}, that: [run.error.message contains "m/strict"]}

  - name: and so is a fallback with no price
    input: *usd
    facts: *prices
    models: {priced: [&broke {error: {status: 429, code: insufficient_quota}}]}
    expect: {error: {code: unknown_price}, events: [model.fallback]}

  - name: the fallback takes over when retries are spent, and stays, for the judge too
    input: &fallback {of: fallback}
    models: {backed: [&down {error: {status: 503}, model: m/x}, *down, {calls: *look, model: spare/y}, {text: Yes., model: spare/y}]}
    judges: {backed: [{good: *good, model: spare/y}]}
    replies: {look: [{}]}
    expect:
      events: [model.retried, model.failed, {type: model.fallback, data: {from: m/x, to: spare/y}}, {type: model.responded, data: {model: spare/y}}]
      summary: {agents: [{stages: [{}, {}, {}, {}, {text: "2 iterations, 0 rewrites, 1 provider retry, fell back to spare/y; answered"}]}]}

  - name: a judge on the agent's model falls back, and the agent follows
    input: *fallback
    models: {backed: [{text: No., model: m/x}, {text: Yes., model: spare/y}]}
    judges: {backed: [*down, *down, {good: {score: 0, reason: No.}, model: spare/y}, {good: *good, model: spare/y}]}
    expect: {status: succeeded, events: [judge.failed, judge.fallback, judge.scored]}

  - name: a judge with a model of its own does not fall back
    input: *usd
    facts: *prices
    models: {priced: [{text: Yes.}]}
    judges: {priced: [*broke]}
    expect: {error: {code: judge_error}}

  - name: the fallback has retries of its own, and no fallback
    input: *fallback
    models: {backed: [*broke, &also {error: {status: 503}, model: spare/y}, *also]}
    expect: {error: {code: provider_error}, that: [run.error.message startsWith "spare/y"]}

  - name: a request that is refused goes to no fallback
    input: *fallback
    models: {backed: [{error: {status: 401}}]}
    expect: {error: {code: provider_error}}

  - name: the timeout cuts a slow response off
    input: *fallback
    models: {backed: [{text: Yes., takes: 61s}]}
    expect: {error: {code: timeout, details: {candidate: null}}}

  - name: waits, tools and the judge all count towards the timeout
    input: *fallback
    models: {backed: [{error: {status: 429, retry_after: 25s}}, {calls: *look}, {text: Yes.}]}
    replies: {look: [{takes: 25s}]}
    judges: {backed: [{good: *good, takes: 15s}]}
    expect: {error: {code: timeout, details: {candidate: {text: Yes.}, verdict: null}}}
