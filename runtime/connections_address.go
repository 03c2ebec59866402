package runtime

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"tenon/nodes"
)

var (
	userInAddress = regexp.MustCompile(`^([^/?#]*://)[^/?#]*@`)
	// A password that was not escaped may reach as far as the last @.
	userInBrokenAddress = regexp.MustCompile(`(?s)^([^/?#]*://)?.*@`)
	signInParam         = regexp.MustCompile(`([?&])(user|password)=[^&]*&?`)
)

// splitAddress moves the user and password that base_url holds to their own fields.
func (r *review) splitAddress() {
	address, err := url.Parse(r.BaseURL)
	if err != nil || !r.is("http", "mcp", "postgres", "smtp") {
		return
	}
	move := func(field *string, name, value string) {
		r.refuse(value != "" && *field != "" && *field != value, name, "differs from the one in base_url: give it once")
		*field = cmp.Or(value, *field)
	}
	user := address.User.Username()
	password, _ := address.User.Password()
	switch {
	case r.is("http", "mcp") && user != "" && password == "" && r.Password == "": // A user alone is a key.
		move(&r.APIKey, "api_key", user)
		move(&r.Kind, "auth", nodes.AuthBasic)
	case r.is("postgres"):
		user, password = cmp.Or(address.Query().Get("user"), user), cmp.Or(address.Query().Get("password"), password)
		fallthrough
	default:
		move(&r.Username, "username", user)
		move(&r.Password, "password", password)
	}
	r.BaseURL = withoutSignIn(r.Type, r.BaseURL, userInAddress)
}

// withoutSignIn works on the text, which may have variables in it, or not be a URL.
func withoutSignIn(connectionType, address string, user *regexp.Regexp) string {
	address = user.ReplaceAllString(address, "$1")
	for connectionType == "postgres" && signInParam.MatchString(address) {
		address = strings.TrimRight(signInParam.ReplaceAllString(address, "$1"), "?&")
	}
	return address
}

func (r *review) checkAddress() {
	switch {
	case r.Command != "":
	case r.BaseURL == "" && r.SigningSecret != "" && r.APIKey+r.Username == "" && r.AuthKind() == nodes.AuthBearer && !r.PerRun:
		// It only signs, so it has no credential to keep to one origin.
	case r.Address() == "":
		r.refuse(true, "base_url", "is required")
	case r.is("postgres"):
		r.checkDatabaseAddress()
	case r.is("smtp"):
		address := r.serverAddress("smtp://host:587 or smtps://host:465", "smtp", "smtps")
		r.refuse(address.Hostname() == "" || strings.Trim(address.Path, "/")+address.RawQuery != "", "base_url", "must be a host and a port alone, as smtp://host:587")
	default:
		r.checkWebAddress("base_url", r.Address())
		r.checkPlaceholder()
	}
}

func (r *review) checkWebAddress(field, text string) {
	address, err := url.Parse(text)
	r.refuse(err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "", field, "must be a URL that starts with http:// or https://")
	r.refuse(err == nil && address.User != nil, field, "must hold no user or password: a credential has a field of its own")
}

func (r *review) checkPlaceholder() {
	count, inPath := strings.Count(r.BaseURL, nodes.SecretPlaceholder), r.AuthKind() == nodes.AuthPath && r.is("http", "mcp")
	address, err := url.Parse(r.BaseURL)
	r.refuse(count > 0 && !inPath, "base_url", "may hold {secret} only with the auth path")
	r.refuse(inPath && (err != nil || count != 1 || !strings.Contains(address.Path, nodes.SecretPlaceholder)),
		"base_url", "must hold {secret} once, in its path, as https://api.telegram.org/bot{secret}")
}

// serverAddress reads a base_url that is not HTTP. After a fault it is empty.
func (r *review) serverAddress(example string, schemes ...string) *url.URL {
	r.refuse(strings.Contains(r.BaseURL, "@"), "base_url", "has an @ that does not end a user and password: percent-encode the password, or give it in password")
	address, err := url.Parse(r.BaseURL)
	if err != nil || !slices.Contains(schemes, address.Scheme) || address.Opaque+address.Fragment != "" {
		r.refuse(true, "base_url", "must be a URL such as %s", example)
		return &url.URL{}
	}
	return address
}

// localParams make the driver read the server's files, or use its sockets.
var localParams = []string{"host", "passfile", "service", "servicefile", "sslcert", "sslkey", "sslrootcert"}

var sslModes = []string{"disable", "allow", "prefer", "require", "verify-ca", "verify-full"}

func (r *review) checkDatabaseAddress() {
	address := r.serverAddress("postgres://host:5432/database?sslmode=verify-full", "postgres", "postgresql")
	query, err := url.ParseQuery(address.RawQuery)
	r.refuse(err != nil, "base_url", "has a query that cannot be read")
	r.refuse(address.Hostname() == "" && !query.Has("host"), "base_url", "must name a host")
	r.refuse(query.Has("sslmode") && !slices.Contains(sslModes, query.Get("sslmode")), "base_url", "must have an sslmode of %s", strings.Join(sslModes, ", "))
	r.refuse(query.Has("password") || query.Has("sslpassword"), "base_url", "must hold no password in its query, since it is shown")
	if slices.Equal(query["sslrootcert"], []string{"system"}) {
		query.Del("sslrootcert")
	}
	for _, name := range localParams {
		r.refuse(r.stored && query.Has(name), "base_url", "may hold %s only in the operator's connections file, since it can name a file of the server", name)
	}
}
