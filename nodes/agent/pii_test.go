package agent

import "testing"

func TestDetectors(t *testing.T) {
	all := guard{PII: []string{"email", "phone", "card", "iban", "ssn"}}
	for text, want := range map[string]string{
		"to kim.lee+shop@mail.co.example.":        "to [redacted].",
		"메일: kim@mail.example입니다":                 "메일: [redacted]입니다",
		"김@메일.한국":                                 "[redacted]",
		"+44 20 7946 0958 or (212) 555-0100":      "[redacted] or [redacted]",
		"전화는 010-1234-5678입니다":                    "전화는 [redacted]입니다",
		"4111111111111111, 4111-1111-1111-1111":   "[redacted], [redacted]",
		"Amex 3782 822463 10005":                  "Amex [redacted]",
		"since 2025 4111 1111 1111 1111":          "since 2025 [redacted]",
		"DE89 3704 0044 0532 0130 00 is mine":     "[redacted] is mine",
		"GB82WEST12345698765432":                  "[redacted]",
		"SSN 078-05-1120":                         "SSN [redacted]",
		`{"a":"kim\u0040mail.example"}`:           `{"a":"[redacted]"}`,
		` ["card:\n4111111111111111"]`:            `["card:\n[redacted]"]`,
		`{"card":4111111111111111,"n":1}`:         `{"card":"[redacted]","n":1}`,
		"```json\n[\"kim\\u0040m.example\"]\n```": `["[redacted]"]`,
	} {
		if got := all.scrub(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{
		"2025-01-06 at 09:00", "order 4111111111111112", "€1,234.56", "v1.20.3", "192.168.100.200", "@kim and a@b", "ISBN 978-3-16-148410-0", `{ "id": 9007199254740993 }`,
	} {
		if got := all.scrub(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := (guard{PII: []string{"email"}}).scrub("a@b.example 078-05-1120"); got != "[redacted] 078-05-1120" {
		t.Errorf("a guard for email alone gave %q", got)
	}
}
