graph: leaks.yaml
cases:
  - name: an escape hides no number, in a prompt, a cut result, an error or the judge's evidence
    input: {text: &card "Card:\n4111 1111 1111 1111"}
    models:
      desk:
        - {calls: [&file {tool: file}, *file, *file], request_lacks: &number "4111"}
        - {text: &answer {done: true}, request_contains: "[Cut:", request_lacks: *number}
    judges: {desk: [{<<: &fair {fair: {score: 1, reason: Fair.}}, request_lacks: *number}]}
    replies:
      file:
        - body: *card
        - body: {a: *card, b: word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word}
        - {status: 400, body: {error: *card}}
      post: [{}]
    expect: {status: succeeded}

  - name: a blocked result does not come back in the next turn
    runs:
      - {conversation: c, models: {desk: [{calls: [*file]}]}, replies: {file: [{body: CLASSIFIED salaries}]}, expect: &blocked {error: {code: policy_blocked}}}
      - {conversation: c, models: {desk: [{calls: [*file]}]}, replies: {file: [{body: EMBARGOED salaries}]}, expect: *blocked}
      - conversation: c
        models: {desk: [{text: *answer, request_contains: Withheld by a guard, request_lacks: salaries}]}
        judges: {desk: [*fair]}
        replies: {post: [{}]}
        expect: {status: succeeded}

  - name: an output's failure shows the next turn none of its settings
    runs:
      - {conversation: c, models: {desk: [{text: *answer}]}, judges: {desk: [*fair]}, replies: {post: [{status: 400}]}, expect: {status: failed}}
      - conversation: c
        models: {desk: [{text: *answer, request_contains: post failed (http_status), request_lacks: token-in-the-path}]}
        judges: {desk: [*fair]}
        replies: {post: [{}]}
        expect: {status: succeeded}

  - name: a judge's reason does not carry a redacted address into a lesson or an error
    models: {desk: [{text: {to: desk@shop.example}}, {text: {to: "desk@shop.example again"}}]}
    judges: {desk: [&quoting {fair: {score: 0, reason: It gives out desk@shop.example.}}, *quoting]}
    expect:
      error: {code: retries_exhausted}
      that: ['len(memory) == 2 && not (toJSON([run.error, memory]) contains "desk@")']

  - name: a last candidate that round_end would block reaches no error branch and no lesson
    models: {desk: [{text: Not JSON.}, {text: {plan: MERGER}}]}
    judges: {desk: [{fair: {score: 0, reason: It tells of the MERGER.}}]}
    expect:
      error: {code: retries_exhausted}
      that: ['len(memory) == 0 && not (toJSON(run.error) contains "MERGER")']

  - name: redacting a candidate that the schema had already rejected does not block its rewrite
    models: {desk: [{text: Write to desk@shop.example}, {text: *answer}]}
    judges: {desk: [*fair]}
    replies: {post: [{}]}
    expect: {status: succeeded, events: [agent.rewriting, guard.redacted]}
