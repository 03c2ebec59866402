package tool

import (
	"fmt"
	"net/mail"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"tenon/graph"
)

// These keep a mailbox within a line of a header, however it is encoded.
const (
	maxMailAddress = 254
	maxMailName    = 400
)

// A mailbox is one address and its name. As text it is what a person would write, with nothing encoded.
type mailbox mail.Address

func (m mailbox) String() string {
	if m.Name == "" {
		return m.Address
	}
	return `"` + backslashed(m.Name, `"`) + `" <` + m.Address + ">"
}

func (m mailbox) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

func (m *mailbox) UnmarshalText(text []byte) (err error) {
	*m, err = parseMailbox(string(text))
	return err
}

func parseMailbox(text string) (mailbox, error) {
	parsed, err := mail.ParseAddress(strings.TrimSpace(text))
	if err != nil {
		return mailbox{}, fmt.Errorf("%.80q is not one address, such as ann@example.com or Ann <ann@example.com>; give several as a list", text)
	}
	return newMailbox(parsed.Name, parsed.Address)
}

// newMailbox takes any name, and only an address that needs no quoting. A domain goes into ASCII, as every server needs.
func newMailbox(name, address string) (mailbox, error) {
	local, domain, _ := strings.Cut(address, "@")
	domain, domainErr := idna.Lookup.ToASCII(domain)
	parsed, err := mail.ParseAddress("<" + address + ">")
	if err != nil || domainErr != nil || parsed.Address != address || headerLine(address) != address || len(address) > maxMailAddress {
		return mailbox{}, fmt.Errorf("%.80q is not an address, such as ann@example.com", address)
	}
	if len(name) > maxMailName {
		return mailbox{}, fmt.Errorf("the name beside %s is longer than %d bytes", address, maxMailName)
	}
	return mailbox{Name: headerLine(name), Address: local + "@" + domain}, nil
}

// bareAddresses lists each address once.
func bareAddresses(mailboxes []mailbox) (addresses []string) {
	seen := map[string]bool{}
	for _, m := range mailboxes {
		if key := strings.ToLower(m.Address); !seen[key] {
			addresses, seen[key] = append(addresses, m.Address), true
		}
	}
	return addresses
}

// check finds a fault in the addresses that are written out in full.
func (s addressSetting) check() error {
	templates, ok := s.value.Templates()
	if !ok {
		return fmt.Errorf("%s must be an address, or a list of them", s.field)
	}
	_, err := s.renderEach(slices.DeleteFunc(templates, func(t graph.Template) bool { return !t.IsLiteral() }), graph.Env{})
	return err
}

func (s addressSetting) render(env graph.Env) ([]mailbox, error) {
	templates, _ := s.value.Templates()
	return s.renderEach(templates, env)
}

// mailValueMark stands for a value while the author's text is parsed, so that no value can add to its structure.
const mailValueMark = "\x00"

var (
	mailEntry = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^,;\n])+`)
	mailNamed = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|([^"<>@]*?))\s*<([^<>]*)>$`)
	mailPair  = regexp.MustCompile(`\\(.)`)
)

func (s addressSetting) renderEach(templates []graph.Template, env graph.Env) (all []mailbox, _ error) {
	for _, template := range templates {
		var values []any
		sketch, err := template.Fill(env, func(_ string, _ graph.Expr, value any) (string, error) {
			values = append(values, value)
			return mailValueMark, nil
		})
		if err != nil {
			return nil, err
		}
		if strings.Count(sketch, mailValueMark) != len(values) {
			return nil, &graph.RenderError{Field: s.field, Reason: "an address cannot hold a NUL character"}
		}
		for _, entry := range mailEntry.FindAllString(sketch, -1) {
			count := strings.Count(entry, mailValueMark)
			mailboxes, err := mailboxesOf(strings.TrimSpace(entry), values[:count])
			if err != nil {
				return nil, &graph.RenderError{Field: s.field, Reason: err.Error()}
			}
			all, values = append(all, mailboxes...), values[count:]
		}
	}
	return all, nil
}

// mailboxesOf reads one entry of the author's list. A value beside other text is a part of the name, or of the address.
func mailboxesOf(entry string, values []any) ([]mailbox, error) {
	switch {
	case len(values) == 0:
		return mailboxesIn(entry)
	case entry == mailValueMark:
		return mailboxesIn(values[0])
	case slices.Contains(values, nil):
		return nil, fmt.Errorf("a value in %q is nil; use ?? for a default", strings.ReplaceAll(entry, mailValueMark, "{{ }}"))
	}
	fill := func(sketch string) string {
		pieces := strings.Split(sketch, mailValueMark)
		for i := range len(pieces) - 1 {
			pieces[i], values = pieces[i]+graph.AsText(values[0]), values[1:]
		}
		return strings.TrimSpace(strings.Join(pieces, ""))
	}
	name, address := "", entry
	if match := mailNamed.FindStringSubmatch(entry); match != nil {
		name, address = fill(mailPair.ReplaceAllString(match[1], "$1")+match[2]), match[3]
	}
	one, err := newMailbox(name, fill(address))
	return []mailbox{one}, err
}

// mailboxesIn reads a value that stands alone: one address, a list of them, or nothing.
func mailboxesIn(value any) (all []mailbox, _ error) {
	items, isList := value.([]any)
	if !isList && value != nil && strings.TrimSpace(graph.AsText(value)) != "" {
		one, err := parseMailbox(graph.AsText(value))
		return []mailbox{one}, err
	}
	for _, item := range items {
		more, err := mailboxesIn(item)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}
