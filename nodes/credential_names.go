package nodes

import (
	"regexp"
	"strings"
)

// A Place is where a name stands. The same word is a credential in one, and plain data in another.
type Place int

// The places. Each takes more names for credentials than the one before.
const (
	// InData is a key of a body, a result or an input.
	InData Place = iota
	InQuery
	InHeader
	// InDelivery is a header or a parameter that a webhook's sender or a proxy wrote, where any doubt is enough.
	InDelivery
)

// credentialNames has the names that each place adds.
var credentialNames = [...]*regexp.Regexp{
	InData: regexp.MustCompile(`(authorization|authentication|cookie|token|secret|passw(or)?d|passphrase|credentials?|-signature(-\d+)?|jwt|session[-_]?id|` +
		`(api|access|private|secret|auth|app|subscription|functions|license|master|admin)[-_ ]?key|(^|[-_.])auth)$`),
	InQuery:  regexp.MustCompile(`^(x-(.*-)?)?(key|sig|pass|pwd|appid)$|(^|[-_.])(signature|session|(client|session|refresh|security|csrf|xsrf)[-_]?key)$`),
	InHeader: regexp.MustCompile(`key$|secret|password|^x-auth-`),
	InDelivery: regexp.MustCompile(`authoriz|authentic|cookie|credential|signature|token|passw|passphrase|hmac|jwt|oidc|assertion|referer|^code$|` +
		`(^|[^a-z])(o?auth|sig|sign|pass|pwd|key|apikey|cert)($|[^a-z])`),
}

var (
	// A page's token only finds a place in a list.
	harmlessName = regexp.MustCompile(`(page|next|continuation|cursor|sync)[-_]?token$|(idempotency|event)[-_]?key$`)
	// sendersID is what a sender tells its conversations and apps apart by. Only Tenon's own would be a credential.
	sendersID = regexp.MustCompile(`(session([-_]?id)?|appid)$`)

	credentialValue = regexp.MustCompile(`^(?i:bearer|basic) \S+$|^eyJ[\w-]+\.[\w-]+\.`)
	// credentialPath is a bot's token, or the long part of an address that lets whoever knows it post.
	credentialPath = regexp.MustCompile(`/bot(\d+(?::|%3[Aa])[\w-]{20,})|` +
		`(?i:hooks?\.[\w.-]+|/(?:web)?hooks?\w*|/(?:api[-_]?)?(?:key|token|secret))((?:/[\w.@~-]+)+)`)
)

// NamesCredential reports whether what stands under a name is likely to be a credential.
func NamesCredential(name string, place Place) bool {
	name = strings.ToLower(name)
	if harmlessName.MatchString(name) {
		return false
	}
	if place == InDelivery && sendersID.MatchString(name) {
		return credentialNames[InDelivery].MatchString(name)
	}
	for _, names := range credentialNames[:place+1] {
		if names.MatchString(name) {
			return true
		}
	}
	return false
}

// LooksLikeCredential reports whether a header's value is written as one, whatever its name.
func LooksLikeCredential(value string) bool { return credentialValue.MatchString(value) }

// CredentialsInPaths finds the parts of URLs' paths in a text that are likely to be credentials.
func CredentialsInPaths(text string) (found []string) {
	for _, match := range credentialPath.FindAllStringSubmatch(text, -1) {
		if match[1] != "" {
			found = append(found, match[1])
		}
		for segment := range strings.SplitSeq(match[2], "/") {
			if segment = strings.TrimRight(segment, "."); looksRandom(segment) {
				found = append(found, segment)
			}
		}
	}
	return found
}

// looksRandom tells a token from words and from an id that is a number.
func looksRandom(text string) bool {
	hasLetters := strings.ToLower(text) != strings.ToUpper(text)
	return len(text) >= 16 && hasLetters && (strings.ContainsAny(text, "0123456789") || !strings.ContainsAny(text, "-_."))
}
