package privacy

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"corbel/engine/lazy"
)

// rule is a secret pattern. Its exported fields are those of gitleaks' configuration.
type rule struct {
	ID          string
	Regex       string
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []*allowlist

	risk risk
	// wholeText says that a match need not lie on the line of a keyword.
	wholeText bool
	// anyValue says that a secret need not look random.
	anyValue bool
	compiled func() *regexp.Regexp
}

// allowlist describes matches that are not secrets.
type allowlist struct {
	Condition   string
	RegexTarget string
	Regexes     []string
	Stopwords   []string

	once     sync.Once
	compiled []*regexp.Regexp
}

// Fragments that gitleaks builds its patterns from.
const (
	// nameStart opens each rule that looks for an assignment. It multiplies the
	// cost of a search, so it is taken out and applied to the matches alone.
	nameStart = `[\w.-]{0,50}?`
	// assignment joins such a name to its value. quotedAssignment does so for a string that
	// follows a type, a subscript, a parenthesis, a prefix or an indented line break.
	assignment       = `[\s'"]{0,3}(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)[\x60'"\s=]{0,5}`
	quotedAssignment = `(?:['"]?:|(?:['"]\]|\??:[ \w&'.|<>\[\]]{1,40})?[ \t]*:?=)\s*(?:\(\s*)?[bfru@]?[\x60'"]{1,3}`
	// valueEnd follows a secret, and tokenEnd does so in prose, URLs and argument lists too.
	valueEnd = `(?:[\x60'"\s;]|\\[nr]|$)`
	tokenEnd = `(?:[\x60'"\s;,)\]}<>&@|]|\.(?:\s|$)|\\[nr"]|$)`
)

// defaultRules reads gitleaks' rules on first use. A pattern is compiled only
// once one of its keywords has been met.
var defaultRules = sync.OnceValue(func() *scanner {
	var config struct {
		Allowlist *allowlist
		Rules     []*rule
	}
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		panic(fmt.Errorf("reading the built-in secret rules: %w", err))
	}
	rules := slices.DeleteFunc(config.Rules, func(r *rule) bool { return r.Regex == "" || r.ID == privateKeyRule })
	rules = append(rules, urlPassword())
	// gitleaks passes over go.sum by its path, which an excerpt does not have.
	checksums := &allowlist{RegexTarget: "match", Regexes: []string{` h1:[\w+/]{43}=`}}
	for _, r := range rules {
		r.Allowlists = append(r.Allowlists, config.Allowlist, checksums)
		r.adapt()
	}
	return newScanner(rules)
})

func urlPassword() *rule {
	return &rule{
		ID:       "url-password",
		Regex:    `://[^\s:/?#"'\x60]*:([^\s/"\x60]+)@[\w\[$%{]`,
		Keywords: []string{"://"},
		anyValue: true,
		Allowlists: []*allowlist{{Regexes: []string{
			`^(?:[$#]?\{.*\}|<.*>|\$\(.*\)|%\(\w+\)s)$`, // a placeholder
			`^\d+[?#',]`, // a port, with an address further on
		}}},
	}
}

// adapt fits a rule written for whole files to excerpts, whose path is not known.
func (r *rule) adapt() {
	pattern := strings.ReplaceAll(r.Regex, nameStart, "")
	switch {
	case pattern != r.Regex:
		r.risk = guessed
		pattern = strings.ReplaceAll(pattern, assignment, "(?:"+quotedAssignment+"|"+assignment+")")
	case hasAnyPrefix(r.ID, "jwt", "curl-", "url-", "gcp-api-key", "kubernetes-", "nuget-", "flutterwave-", "easypost-test-",
		"facebook-access-", "clickhouse-", "sourcegraph-", "square-", "twilio-"):
		r.risk = probable
	default:
		r.risk = high
	}
	if r.risk != guessed {
		pattern = strings.ReplaceAll(pattern, valueEnd, tokenEnd)
	}
	plain := strings.ToLower(strings.ReplaceAll(pattern, `\`, ""))
	r.wholeText = !slices.ContainsFunc(r.Keywords, func(keyword string) bool { return strings.Contains(plain, keyword) })
	switch r.ID {
	case "curl-auth-header", "curl-auth-user", "nuget-config-password":
		r.wholeText = true
	case "jwt":
		r.Keywords = []string{".ey"} // rarer than the "ey" of every "key"
	case "hashicorp-tf-password":
		r.Allowlists = append(r.Allowlists, &allowlist{Regexes: []string{`^\D+$`}}) // outside Terraform, a field's name
	case "kubernetes-secret-yaml":
		r.wholeText, r.Keywords = true, []string{"kind: secret", `kind: "secret`, "kind: 'secret"}
	}
	r.compiled = lazy.Regexp(pattern)
}

// match appends the rule's findings in text[from:to].
func (r *rule) match(found []finding, text string, from, to int) []finding {
	part := text[from:to]
	for _, groups := range r.compiled().FindAllStringSubmatchIndex(part, -1) {
		start, end := r.secretSpan(groups)
		secret := part[start:end]
		if strings.Contains(secret, markPrefix) || r.Entropy > 0 && entropy(secret) <= r.Entropy {
			continue
		}
		name := len(strings.TrimRightFunc(part[:groups[0]], isNameRune))
		match, line := part[name:groups[1]], part[lineStart(part, groups[0]):lineEnd(part, end)]
		if !slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allows(secret, match, line) }) {
			found = append(found, finding{from + start, from + end, r.ID, r.riskOf(secret)})
		}
	}
	return found
}

// secretSpan picks the secret from a match: the group that the rule names, or the first with any text.
func (r *rule) secretSpan(groups []int) (start, end int) {
	for i := 2 * max(r.SecretGroup, 1); i < len(groups) && r.hasSecretGroup(); i += 2 {
		if groups[i] < groups[i+1] {
			return groups[i], groups[i+1]
		}
	}
	return groups[0], groups[1]
}

// hasSecretGroup is false for the rules whose groups are only small parts of the secret.
func (r *rule) hasSecretGroup() bool {
	return r.ID != "jwt-base64" && r.ID != "microsoft-teams-webhook"
}

func (r *rule) riskOf(secret string) risk {
	if strings.Contains(secret, "_test_") {
		return min(r.risk, probable)
	}
	return r.risk
}

func (a *allowlist) allows(secret, match, line string) bool {
	if a.Condition == "AND" {
		return false // such a list applies only to certain paths
	}
	a.once.Do(func() {
		for _, pattern := range a.Regexes {
			a.compiled = append(a.compiled, regexp.MustCompile(pattern))
		}
	})
	target := secret
	switch a.RegexTarget {
	case "match":
		target = match
	case "line":
		target = line
	}
	lower := strings.ToLower(secret)
	return slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) }) ||
		slices.ContainsFunc(a.compiled, func(re *regexp.Regexp) bool { return re.MatchString(target) })
}

func isNameRune(r rune) bool {
	return r < 0x80 && (isLetter(byte(r)) || isDigit(byte(r)) || r == '_' || r == '.' || r == '-')
}

// entropy is the Shannon entropy of text, in bits a byte.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	var bits float64
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
