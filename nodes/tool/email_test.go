package tool_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool/smtptest"
	"tenon/runtime"
)

func TestEmailFixtures(t *testing.T) {
	t.Parallel()
	fixtures.Run(t, "testdata/email")
}

func newMailRig(t *testing.T, options smtptest.Options) (errandRig, *smtptest.Server) {
	t.Helper()
	r := newErrandRig(t, nodes.Connection{})
	return r, r.mailServer(options)
}

// mailServer starts a server, and points the rig's connection at it.
func (r errandRig) mailServer(options smtptest.Options) *smtptest.Server {
	server := smtptest.New(r.t, options)
	conn := nodes.Connection{Type: "smtp", BaseURL: server.URL, Username: "shop", Password: "open sesame", From: "Café <shop@example.com>"}
	if options.Username == "" {
		conn.Username, conn.Password = "", ""
	}
	r.world.conn = conn
	return server
}

const plainMail = "to: ann@example.com, subject: Hi, text: Hello"

func (r errandRig) decide(run *runtime.Run, choice runtime.Choice) *runtime.Run {
	r.t.Helper()
	if len(run.Pending) == 0 {
		r.t.Fatalf("nothing is asked: %s", errandOutcome(run))
	}
	err := r.Decide(r.t.Context(), run.ID, runtime.Decision{ID: run.Pending[0].ID, Decision: choice}, "tester")
	if err == nil {
		run, err = r.Get(r.t.Context(), run.ID, time.Minute)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return run
}

func TestEmailCompile(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		`to: ["a@example.com; Bo <b@example.com>", "{{ input.to }}"], text: x`: "",
		`to: ann, text: x`:                                  `to: "ann" is not one address`,
		`to: {name: Ann}, text: x`:                          "to must be an address",
		`to: a@example.com`:                                 "needs text, html or attachments",
		`to: a@example.com, html: '<a href="{{ input.a }}'`: "never closed",
	} {
		wantErrandProblem(t, "output.email", "subject: Hi, "+settings, want)
	}
}

func TestEmailArrivesAsPreviewed(t *testing.T) {
	t.Parallel()
	r, server := newMailRig(t, smtptest.Options{Username: "shop", Password: "open sesame"})
	file, err := r.Files().Put(t.Context(), nodes.Upload{Bytes: []byte("\x00\xff\r\n.\r\n")})
	if err != nil {
		t.Fatal(err)
	}
	file.Name, file.Type = "../請求書 \"1\"\r\nX-Evil: 1.pdf", "application/pdf\r\nX-Evil: 1"
	run := r.run("email", `approval: always, to: "{{ input.name }} <zoe@bücher.example>", cc: [bo@example.com], bcc: "log@example.com, BO@example.com",
    reply_to: help@example.com, in_reply_to: 1@example.com, subject: "Re: {{ input.name }}", html: "<p>Dear {{ input.name }}</p><p>.</p>", attachments: "{{ input.file }}"`,
		string(graph.JSON(map[string]any{"name": "Zoë <x@evil.example>,\r\nBcc: y@evil.example", "file": file})))
	const name = "Zoë <x@evil.example>, Bcc: y@evil.example"
	wantErrandText(t, string(run.Pending[0].Preview), `{"connection":"c","to":["\"`+name+`\" <zoe@xn--bcher-kva.example>"],"cc":["bo@example.com"],`+
		`"bcc":["log@example.com","BO@example.com"],"reply_to":["help@example.com"],"in_reply_to":"<1@example.com>","subject":"Re: `+name+`",`+
		`"text":"Dear Zoë <x@…","html":"<p>Dear Zoë &lt;x@…","attachments":[{"name":"請求書 \"1\" X-Evil: 1.pdf","type":"application/octet-stream","size":7,`)

	run = r.decide(run, runtime.Approve)
	mail := server.Mails()[0]
	r.want(run, `delivered {"message_id":"`+mail.Header.Get("Message-ID")+`","recipients":["zoe@xn--bcher-kva.example","bo@example.com","log@example.com"],"response":"2.0.0 OK`)
	from, _ := mail.Header.AddressList("From")
	to, _ := mail.Header.AddressList("To")
	for _, pair := range [][2]string{
		{fmt.Sprint(mail.Sender, mail.Recipients), "shop@example.com[zoe@xn--bcher-kva.example bo@example.com log@example.com]"},
		{fmt.Sprint(from[0].Name, len(to), to[0].Name), "Café1" + name},
		{mail.Subject, "Re: " + name},
		{mail.Header.Get("Reply-To") + mail.Header.Get("In-Reply-To") + mail.Header.Get("References"), "<help@example.com><1@example.com><1@example.com>"},
		{mail.Text, "Dear Zoë <x@evil.example>…\n."},
		{mail.HTML, "<p>Dear Zoë &lt;x@evil.example&gt;,\nBcc: y@evil.example</p><p>.</p>"},
		{fmt.Sprintf("%q", mail.Attachments), `[{"請求書 \"1\" X-Evil: 1.pdf" "application/octet-stream" "\x00\xff\r\n.\r\n"}]`},
	} {
		wantErrandText(t, pair[0], pair[1])
	}
	if raw := string(mail.Raw); strings.Contains(raw, "log@") || strings.Contains(raw, "\nX-Evil") || strings.ContainsFunc(raw, func(r rune) bool { return r > '~' }) {
		t.Errorf("the mail has its bcc, a header from data, or more than ASCII:\n%s", raw)
	}

	for _, subject := range []string{"=?utf-8?q?other?= text", strings.Repeat("x", 1200), strings.Repeat("長い件名 ", 100) + "."} {
		r.want(r.run("email", `to: a@example.com, text: x, subject: "{{ input }}"`, strconv.Quote(subject)), "delivered")
		if mails := server.Mails(); mails[len(mails)-1].Subject != subject {
			t.Errorf("the subject %.40q arrived as %.40q", subject, mails[len(mails)-1].Subject)
		}
	}
	file.Digest = strings.Repeat("0", 64)
	r.want(r.run("email", plainMail+`, attachments: "{{ input }}"`, string(graph.JSON(file))), "failed unknown_file")
	file.Size = nodes.MaxFileSize/2 + 1
	r.want(r.run("email", plainMail+`, attachments: "{{ [input, input] }}"`, string(graph.JSON(file))), "too_large")
}

func TestEmailValuesKeepTheirPlace(t *testing.T) {
	t.Parallel()
	r, _ := newMailRig(t, smtptest.Options{})
	for _, c := range []struct{ setting, template, value, want string }{
		{"to", `{{ input }}`, `"a@x.example, b@x.example"`, "expression_failed to: …not one address"},
		{"to", `{{ input }}`, `"a@x.example\r\nBcc: b@x.example"`, "expression_failed"},
		{"to", `{{ input }}`, `"all: a@x.example, b@x.example;"`, "expression_failed"},
		{"to", `{{ input }}`, `"\"a> b\"@x.example"`, "expression_failed"},
		{"to", `{{ input }}`, `[]`, "expression_failed to: it gave no address"},
		{"to", `{{ input }}`, `["a@x.example", "Bo <b@x.example>"]`, `…"to":["a@x.example","\"Bo\" <b@x.example>"]`},
		{"to", `{{ raw(input) }}`, `"a@x.example, b@x.example"`, `…"to":["a@x.example","b@x.example"]`},
		{"to", `{{ input }}@x.example`, `"ann"`, `…"to":["ann@x.example"]`},
		{"to", `{{ input }}@x.example`, `"a@evil.example, b"`, "expression_failed"},
		{"to", `{{ input }}@x.example`, `"a@evil.example> (b"`, "expression_failed"},
		{"to", `"Doe, {{ input }}" <a@x.example>, b@x.example`, `"J\" <c@x.example>"`, `…"to":["\"Doe, J\\\" <c@x.example>\" <a@x.example>","b@x.example"]`},
		{"cc", `{{ input.a }}, b@x.example`, `{"a": null}`, `…"cc":["b@x.example"]`},
		{"from", `{{ input }}`, `["a@x.example", "b@x.example"]`, "expression_failed from: a mail has one sender"},
		{"in_reply_to", `{{ input }}`, `"<1@x>\r\nBcc: b@x.example"`, "expression_failed in_reply_to"},
		{"in_reply_to", `{{ input.a }}`, `{"a": null}`, `…"to":["a@x.example"],"subject"`},
		{"html", `<b title={{ input }}>{{ input }}</b>`, `"<i> {{ x }}"`, `…"html":"<b title=&lt;i&gt;&#32;{{&#32;x&#32;}}>&lt;i&gt; {{ x }}</b>"`},
		{"html", `<a href='https://x.example/{{ input }}?q={{ input }}'>`, `"../a?b&c'"`, `…x.example/..%2Fa%3Fb&amp;c%27?q=..%2fa%3fb%26c%27'>"`},
		{"html", `<a href='https://x.example/a/{{ input }}/b'>`, `".."`, "expression_failed html: …out of its place"},
		{"html", `<a href='{{ input }}'>`, `"https://x.example/a?b=c"`, `…"html":"<a href='https://x.example/a?b=c'>"`},
		{"html", `<a href='{{ input }}'>`, `"javascript:alert(1)"`, "expression_failed html: a value is not safe"},
		{"html", `<p style='color: {{ input }}'>`, `"red; background: url(x)"`, "expression_failed html: a value is not safe"},
		{"html", `<?xml?><!--[if mso]><b>{{ input }}</b><![endif]-->`, `"-->\u0000b"`, "…\"html\":\"<?xml?><!--[if mso]><b>--&gt;\uFFFDb</b><![endif]-->\""},
		{"html", `{{ raw(input) }}{{ input }}`, `"<a href='{{ .V0 }}"`, `…"html":"<a href='{{ .V0 }}&lt;a href=&#39;{{ .V0 }}"`},
	} {
		settings := fmt.Sprintf("approval: always, subject: Hi, text: x, %s: %q", c.setting, c.template)
		if c.setting != "to" {
			settings += ", to: a@x.example"
		}
		if run := r.run("email", settings, c.value); len(run.Pending) > 0 {
			wantErrandText(t, string(run.Pending[0].Preview), c.want)
		} else {
			r.want(run, c.want)
		}
	}
}

func TestEmailFailures(t *testing.T) {
	t.Parallel()
	r := newErrandRig(t, nodes.Connection{})
	type turns = []smtptest.Turn
	for name, c := range map[string]struct {
		server         smtptest.Options
		settings, want string
		kept           int
	}{
		"a 4xx, and a cut before the dot, are tried again": {smtptest.Options{Turns: turns{{Code: 451}, {CutEarly: true}}}, "", "delivered", 1},
		"a 5xx is not":                   {smtptest.Options{Turns: turns{{Code: 554}}}, "", "failed smtp_error …the message was refused: 554", 0},
		"a refused bcc is not named":     {smtptest.Options{Refuse: map[string]int{"bo@example.com": 550}}, "bcc: bo@example.com", "failed smtp_error …because of the recipient number 1 of bcc: 550 5.0.0", 0},
		"a refused recipient stops all":  {smtptest.Options{Refuse: map[string]int{"bo@example.com": 550}}, "cc: bo@example.com", "failed smtp_error …nobody got it…bo@example.com: 550 5.0.0 No such mailbox", 0},
		"a wrong password":               {smtptest.Options{Username: "shop", Password: "other"}, "", "failed smtp_error …password were refused: 535", 0},
		"a cut after the dot":            {smtptest.Options{Turns: turns{{Cut: true}}}, "", "in_doubt in_doubt …after the whole message", 1},
		"silence after the dot":          {smtptest.Options{Turns: turns{{Stall: true}}}, "timeout: 1s", "in_doubt in_doubt …no reply within 1s", 1},
		"a cut at QUIT":                  {smtptest.Options{Turns: turns{{CutAtQuit: true}}}, "", "delivered", 1},
		"an address that needs SMTPUTF8": {smtptest.Options{}, "cc: zoë@example.com", "failed smtp_error …SMTPUTF8", 0},
		"a server that has it":           {smtptest.Options{UTF8: true}, "cc: zoë@example.com", "delivered …zoë@example.com", 1},
	} {
		t.Run(name, func(t *testing.T) {
			r.t = t
			server := r.mailServer(c.server)
			r.want(r.run("output.email", plainMail+", on_doubt: fail, "+c.settings, ""), c.want)
			if kept := len(server.Mails()); kept != c.kept {
				t.Errorf("the server kept %d mails, want %d", kept, c.kept)
			}
		})
	}
}

func TestEmailKeepsItsIDOnAResend(t *testing.T) {
	t.Parallel()
	r, server := newMailRig(t, smtptest.Options{Turns: []smtptest.Turn{{Cut: true}}})
	r.want(r.decide(r.run("email", plainMail, ""), runtime.Resend), "delivered")
	r.want(r.run("email", plainMail, ""), "delivered")
	var ids []string
	for _, mail := range server.Mails() {
		ids = append(ids, mail.Header.Get("Message-ID"))
	}
	if len(ids) != 3 || ids[0] != ids[1] || ids[1] == ids[2] {
		t.Errorf("the ids are %q, want two alike and then another", ids)
	}
}
