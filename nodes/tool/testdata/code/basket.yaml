version: 1
name: basket
nodes:
  start: {type: input}
  total:
    type: code
    settings:
      code: |
        console.log("lines:", input.lines.length)
        const cents = input.lines.reduce((sum, line) => sum + line.price.cents, 0)
        return {id: input.id, cents, at: new Date()}
  clerk:
    type: agent
    settings: {model: local/small, prompt: "Split {{ nodes.total.cents }} cents."}
  split:
    type: code
    settings:
      description: Splits the total between people.
      parameters: {type: object, properties: {people: {type: integer}}}
      input: {cents: "{{ nodes.total.cents }}", people: "{{ args.people }}"}
      code: "return {each: input.cents / input.people}"
  shout:
    type: code
    settings:
      description: Puts a text in capitals.
      code: return input.text.toUpperCase()
  answer: {type: output.response, settings: {value: "{{ nodes.total }}"}}
edges:
  - {from: start, to: total}
  - {from: total, to: clerk}
  - {from: split, to: clerk.tools}
  - {from: shout, to: clerk.tools}
  - {from: clerk, to: answer}
