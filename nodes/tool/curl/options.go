package curl

import (
	"fmt"
	"slices"
	"strings"
)

// An option is one of curl's, under its long name. The URL is the option url.
type option struct{ name, value string }

var shortOptions = map[rune]string{
	'A': "user-agent", 'b': "cookie", 'C': "continue-at", 'c': "cookie-jar", 'D': "dump-header", 'd': "data", 'E': "cert", 'e': "referer",
	'F': "form", 'f': "fail", 'G': "get", 'g': "globoff", 'H': "header", 'I': "head", 'i': "include", 'J': "remote-header-name",
	'K': "config", 'k': "insecure", 'L': "location", 'm': "max-time", 'N': "no-buffer", 'n': "netrc", 'O': "remote-name", 'o': "output",
	'r': "range", 'S': "show-error", 's': "silent", 'T': "upload-file", 'U': "proxy-user", 'u': "user", 'v': "verbose", 'w': "write-out",
	'X': "request", 'x': "proxy", '#': "progress-bar", '0': "http1.0", '4': "ipv4", '6': "ipv6",
}

var (
	takeValues = strings.Fields(`
		aws-sigv4 cacert capath cert cert-type ciphers config connect-timeout connect-to continue-at cookie cookie-jar data data-ascii
		data-binary data-raw data-urlencode dump-header form form-string header interface json key key-type limit-rate max-filesize
		max-redirs max-time netrc-file noproxy oauth2-bearer output output-dir pass proto proxy proxy-header proxy-user range referer
		request resolve retry retry-delay retry-max-time trace trace-ascii unix-socket upload-file url url-query user user-agent write-out`)
	// needless options change what curl prints, or ask for what an http node does anyway.
	needless = strings.Fields(`
		basic compressed fail fail-with-body globoff include location no-buffer no-progress-meter progress-bar
		remote-header-name show-error show-headers silent verbose`)
)

func readOptions(words []string) (options []option, err error) {
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		var names []string
		var value *string
		switch {
		case word == "--":
			for _, address := range words {
				options = append(options, option{"url", address})
			}
			return options, nil
		case strings.HasPrefix(word, "--"):
			name, attached, has := strings.Cut(word[2:], "=")
			if names = []string{name}; has {
				value = &attached
			}
		case strings.HasPrefix(word, "-") && word != "-":
			if names, value, err = readShort(word[1:]); err != nil {
				return nil, err
			}
		case strings.TrimSpace(word) != "": // Lines that were joined by hand leave escaped spaces.
			names, value = []string{"url"}, new(strings.TrimSpace(word))
		}
		for _, name := range names {
			switch {
			case !slices.Contains(takeValues, name):
				options = append(options, option{name: name})
			case value != nil:
				options = append(options, option{name, *value})
			case len(words) == 0:
				return nil, fmt.Errorf("--%s needs a value", name)
			default:
				options, words = append(options, option{name, words[0]}), words[1:]
			}
		}
	}
	return options, nil
}

// readShort reads a run of letters such as sSXPOST, in which the rest is the value of the first that takes one.
func readShort(letters string) (names []string, value *string, err error) {
	for at, letter := range letters {
		name, known := shortOptions[letter]
		if !known {
			return nil, nil, fmt.Errorf("the option -%c is not known here; remove it", letter)
		}
		if names = append(names, name); slices.Contains(takeValues, name) && at+1 < len(letters) {
			return names, new(letters[at+1:]), nil
		}
	}
	return names, nil, nil
}
