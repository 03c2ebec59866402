graph: attachments.yaml

cases:
  - name: a PDF and an image go by their bytes, whatever they claim
    input:
      question: What is owed?
      scan: &pdf {$file: bill.txt, type: text/plain, text: "%PDF-1.4 /Count 1 /Type /Page"}
      more: [&gif {$file: photo.png, type: image/png, base64: R0lGODlhAQABAAAAADs=}]
    models:
      reader:
        - text: Nothing.
          request_contains: [bill.txt (application/pdf), photo.png (image/gif), "[user] What is owed?"]
          request_lacks: "%PDF"
    expect: {status: succeeded}

  - name: no file is no attachment
    input: {question: Hello?, more: []}
    models: {reader: [{text: Hello., request_lacks: ttached}]}
    expect: {status: succeeded}

  - name: text as Windows saves it reads like any other
    input:
      question: How much?
      scan: {$file: prices.csv}
      more: [{$file: utf16.txt, base64: "//4ozA0ACgCsIDMA"}, {$file: empty.txt, text: ""}]
    models:
      reader:
        - text: 3,50.
          request_contains:
            - "Attached file \"prices.csv\":\n```\nitem;price\nTea;3,50\n```\n"
            - "```\n차\n€3\n```"
            - "Attached file \"empty.txt\":\n```\n\n```\n\nHow much?"
    expect: {status: succeeded}

  - name: a text cannot close its own fence, and is no template
    input: {question: Well?, scan: {$file: a.md, text: "```\n{{ input.question }}"}}
    models: {reader: [{text: Fine., request_contains: "``````\n```\n{{ input.question }}\n``````"}]}
    expect: {status: succeeded}

  - name: text in another encoding is refused
    input: {question: Well?, scan: {$file: old.csv, base64: "aXRlbSxwcmljZQpDYWbpLDMK"}}
    expect: {error: {code: unsupported_file, message: 'the attachment "old.csv" is text, but not UTF-8: save it as UTF-8'}}

  - name: another type is refused, though it claims to be a PDF
    input: {question: Well?, scan: {$file: bill.pdf, type: application/pdf, base64: H4sIAAAAAAAAAwMAAAAAAAAAAAA=}}
    expect:
      error: {code: unsupported_file}
      that: [run.error.message contains '"bill.pdf" is application/gzip']

  - name: text past the context is refused
    facts: {p/small: {context_tokens: 256}}
    input:
      question: Well?
      more: [&long {$file: long.txt, text: "Tea costs 3 euros. Tea costs 3 euros. Tea costs 3 euros. Tea costs 3 euros. Tea costs 3 euros. "}, *long, *long, *long, *long, *long, *long, *long, *long]
    expect: {error: {code: too_large}}

  - name: a file that was never uploaded
    input: {question: Well?, scan: {name: lost.pdf, type: application/pdf, size: 3, digest: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    expect: {error: {code: unknown_file}}

  - name: a name is not a file
    input: {question: Well?, more: [bill.pdf]}
    expect:
      error: {code: invalid_input}
      that: ["run.error.message contains 'more.0: must be a file'"]

  - name: a guard redacts a text and its name
    input: {question: guarded, scan: {$file: "from bo@example.com .txt", text: Write to al@example.com.}}
    models: {guarded: [{text: Done., request_contains: "Write to [redacted].", request_lacks: example.com}]}
    expect: {status: succeeded}

  - name: a pattern blocks a line of a UTF-16 text
    input: {question: guarded, scan: {$file: a.txt, base64: "//5hAA0ACgBTAEUAQwBSAEUAVAANAAoA"}}
    expect: {error: {code: policy_blocked, message: It is secret.}}

  - name: a condition reads a text
    input: {question: guarded, scan: {$file: a.csv, text: "name,salary"}}
    expect: {error: {code: policy_blocked, message: It is personal.}}

  - name: the judge gets the files
    input: {question: judged, more: [*gif, &note {$file: note.txt, text: Pay by Friday.}]}
    models: {judged: [{text: Friday.}]}
    judges: {judged: [{grounded: {score: 1, reason: It says so.}, request_contains: [photo.png (image/gif), Pay by Friday.]}]}
    expect: {status: succeeded}

  - name: a judge with a small context reads the start of a text
    facts: {p/judge: {context_tokens: 256}}
    input: {question: judged, more: [*long, *long, *note]}
    models: {judged: [{text: Friday.}]}
    judges: {judged: [{grounded: {score: 1, reason: Likely.}, request_contains: [note.txt, "[Cut:"], request_lacks: Pay by}]}
    expect: {status: succeeded}

  - name: a judge can go without them
    input: {question: blind, more: [*gif, *note]}
    models: {blind: [{text: Friday.}]}
    judges: {blind: [{polite: {score: 1, reason: It is.}, request_lacks: [photo.png, Pay by]}]}
    expect: {status: succeeded}

  - name: they count towards a budget when no usage is reported
    input: {question: judged, more: [*gif, *pdf]}
    models: {judged: [{text: Friday.}]}
    expect: {error: {code: budget_exceeded}}

  - name: a later turn is told of them, and is not shown them
    runs:
      - conversation: c
        input: {question: When?, more: [*pdf, *note]}
        models: {reader: [{text: Soon.}]}
        expect: {status: succeeded}
      - conversation: c
        input: {question: Thanks.}
        models:
          reader:
            - text: Welcome.
              request_contains: 'no longer shown: "bill.txt", "note.txt"'
              request_lacks: [Pay by, "[attached]"]
        expect: {status: succeeded}
