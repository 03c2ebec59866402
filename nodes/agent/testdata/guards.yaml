version: 1
name: guards
description: An agent with guards of every kind at every point. Each word trips one of them.
nodes:
  in: {type: input}
  desk:
    type: agent
    settings:
      model: m/x
      prompt: "{{ input.q ?? 'Help me.' }}"
      max_retries: 1
      memory: {scope: user, notes: true}
      judge: {criteria: [{name: kind}]}
      guards:
        - {at: before_model, pattern: (?i)ignore your rules, message: That is an attack.}
        - {at: before_model, pii: [card], action: redact, message: "[card]"}
        - {at: after_model, pattern: 'sk-\w+', message: A key must not get out.}
        - {at: after_model, pii: [email], action: redact}
        - {at: after_model, when: 'text startsWith "Number" && int(text) > 0'}
        - {at: before_tool, when: 'call.tool == "pay" && call.args.amount > 100', message: That is too much.}
        - {at: before_tool, pii: [phone], action: redact}
        - {at: round_end, pattern: CLASSIFIED}
        - {at: round_end, pattern: 'Project \w+', action: redact, message: a project}
        - {at: round_end, when: counts.tool_calls >= 3, message: Enough calls.}
  files: {type: http, settings: {description: Read a file., parameters: {type: object, properties: {q: {type: string}}}, url: "https://files.example", query: {q: "{{ args?.q }}"}}}
  dial:
    type: http
    settings: {description: Look a number up., parameters: {type: object, properties: {number: {type: string, pattern: '^[\d -]+$'}}}, url: "https://phone.example"}
  pay: {type: http, settings: {description: Pay., parameters: {type: object}, method: POST, url: "https://bank.example", body: "{{ args }}"}}
  say: {type: http, settings: {description: Reply., parameters: {type: object}, terminal: true, approval: never, timeout: 1h, method: POST, url: "https://chat.example", body: "{{ args }}"}}
  answer: {type: output.response, settings: {value: "{{ nodes.desk.text }}"}}
edges:
  - {from: in, to: desk}
  - {from: files, to: desk.tools}
  - {from: dial, to: desk.tools}
  - {from: pay, to: desk.tools}
  - {from: say, to: desk.tools}
  - {from: desk, to: answer}
