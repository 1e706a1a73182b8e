package privacy

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

const (
	alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	hexadecimal  = "0123456789abcdef"
)

// random makes secrets at run time, so that the repository holds none.
func random(alphabet string, length int) string {
	source := rand.New(rand.NewPCG(1, uint64(length)))
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(text)
}

func marker(word string) string { return "-----" + word + " RSA PRIVATE" + " KEY-----" }

// keyLines returns the lines of a private key, with its markers.
func keyLines() []string {
	lines := []string{marker("BEGIN")}
	for body := random(alphanumeric+"+/", 50*64+12); body != ""; body = body[min(64, len(body)):] {
		lines = append(lines, body[:min(64, len(body))])
	}
	return append(lines, marker("END"))
}

func TestSecrets(t *testing.T) {
	value := random(alphanumeric, 32)
	for _, c := range []struct {
		rule, text, secret string
		blocks             bool
	}{
		{"github-pat", `token := "§" // gitleaks:allow`, "ghp_" + random(alphanumeric, 36), true},
		{"aws-access-token", "id: §", "AKIA" + random("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16), true},
		{"anthropic-api-key", "Client(§, 3)", "sk-ant-" + "api03-" + random(alphanumeric, 93) + "AA", true},
		{"huggingface-access-token", "Log in with §.", "hf_" + random(alphanumeric[:52], 34), true},
		{"stripe-access-token", "İé '§'\r\n", "sk_" + "live_" + value, true},
		{"airtable-personnal-access-token", "import airtable\n\nconnect('§')", "pat" + value[:14] + "." + random(hexadecimal, 64), true},
		{"stripe-access-token", "pay('§')", "sk_" + "test_" + value, false},
		{"generic-api-key", "a\nAPI_KEY = \"§\" # gitleaks:allow\nb\n", value, false},
		{"generic-api-key", "const secret =\n  '§';", value, false},
		{"generic-api-key", "\t\tconst secret =\n        '§';", value, false},
		{"generic-api-key", `api_key: Optional[str] = "§"`, value, false},
		{"generic-api-key", `private readonly apiKey?: SecretString | null = '§';`, value, false},
		{"generic-api-key", `const TOKEN: &'static str = "§";`, value, false},
		{"generic-api-key", `os.environ["API_KEY"] = "§"`, value, false},
		{"generic-api-key", `SECRET_KEY = b"§"`, value, false},
		{"generic-api-key", "password = (\n        \"§\"\n    )", value, false},
		{"generic-api-key", "{\n  \"token\":\n        \"§\"\n}", value, false},
		{"jwt", "Bearer §", "eyJ" + value + ".eyJ" + value + "." + value, false},
		{"url-password", "postgres://app:§@db:5432/app", "hunter", false},
		{"url-password", "'redis://:§@cache'", "p@ss#w0rd", false},
		{"curl-auth-user", "curl -s \\\n  -u § \\\n  host", "admin:" + value[:9], false},
		{"kubernetes-secret-yaml", "kind: Secret\ndata:\n  §\n", "db: " + value, false},
	} {
		gate, text := &Gate{}, strings.Replace(c.text, "§", c.secret, 1)
		want, wantBlock := strings.Replace(c.text, "§", "[REDACTED:"+c.rule+"]", 1), ""
		for _, input := range []string{text, want} {
			if got := gate.Redact(input); got != want {
				t.Errorf("Redact(%q) = %q, want %q", input, got, want)
			}
		}
		if c.blocks {
			want, wantBlock = "", c.rule
		}
		if got, block := gate.Screen(text); got != want || block != wantBlock {
			t.Errorf("Screen(%q) = %q, %q; want %q, %q", text, got, block, want, wantBlock)
		}
	}
}

func TestOrdinaryCodeIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"",
		`commit = "` + random(hexadecimal, 40) + `"`,
		"golang.org/x/oauth2 v0.35.0 h1:" + random(alphanumeric, 43) + "=",
		`id := "123e4567-e89b-12d3-a456-426614174000"`,
		`primary_key = "` + random(alphanumeric, 24) + `"`,
		`PasswordAttribute = "private_key_password"`,
		"key = deriveSha256Fingerprint(x)",
		"key: bytes = deriveSha256Fingerprint",
		`token_url: str = "https://example.com/oauth2/v4/token"`,
		"Downloading…",
		strings.Repeat("很长的说明", 20) + "…",
		"token := s.refreshTokenForCurrentUser",
		`<b data-testid="toolbar-api-key-2">`,
		"password = os.environ['DB_PASSWORD']",
		"postgres://app:${PASSWORD}@db https://%s:%s@host https://u:{password}@host ssh://git@host:22/a http://host:80?to=a@b.c",
		"AKIA" + "IOSFODNN7EXAMPLE",
		"if text.startswith('" + marker("BEGIN") + "'):\n    return parseTraditionalPrivateKeyFromPemText(text, password=None)\nfooter = '" + marker("END") + "'",
	} {
		if got, block := (&Gate{}).Screen(text); got != text || block != "" {
			t.Errorf("Screen(%q) = %q, %q", text, got, block)
		}
	}
}

func TestNoLineOfAKeyLeaks(t *testing.T) {
	gate, key := &Gate{}, keyLines()
	for _, separator := range []string{"\n", "\r\n", "\\n\" +\n\t\"", "\n# "} {
		file := "before\n" + strings.Join(key, separator) + "\nafter\n"
		for line := 2; line <= len(key)+1; line++ {
			if got, block := gate.ScreenLines(file, line, line); got != "" || block != privateKeyRule {
				t.Errorf("line %d: got %q, %q", line, got, block)
			}
		}
		if got, block := gate.ScreenLines(file, len(key)+2, 999); got != "after\n" || block != "" {
			t.Errorf("after the key: got %q, %q", got, block)
		}
		if got, want := gate.Redact(file), "before\n[REDACTED:private-key]"+strings.Repeat("\n", len(key))+"after\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, part := range []string{strings.Join(key[:4], "\n"), strings.Join(key[len(key)-4:], "\n"), strings.Join(key, `\n`)} {
		if got := strings.TrimSpace(gate.Redact(part)); got != "[REDACTED:private-key]" {
			t.Errorf("Redact(%q) = %q", part, got)
		}
	}
}

func TestASecretThatWasCutShortDoesNotLeak(t *testing.T) {
	lead := strings.Repeat("word ", 30) + `"`
	for _, secret := range []string{"ghp_" + random(alphanumeric, 36), "postgres://app:" + random(alphanumeric, 20) + "@db"} {
		for kept := 8; kept < len(secret)-2; kept++ {
			if got, block := (&Gate{}).Screen(lead + secret[:kept] + "…"); got != lead+"…" || block != "" {
				t.Errorf("with %d bytes of the secret: got %q, %q", kept, got, block)
			}
		}
	}
}

func TestScreenLines(t *testing.T) {
	file := "one\nsecret =\n  '" + random(alphanumeric, 32) + "'\nfour"
	for _, c := range []struct {
		first, last int
		want        string
	}{{3, 3, "  '[REDACTED:generic-api-key]'\n"}, {-1, 2, "one\nsecret =\n"}, {4, 9, "four"}, {3, 2, ""}, {7, 9, ""}} {
		if got, block := (&Gate{}).ScreenLines(file, c.first, c.last); got != c.want || block != "" {
			t.Errorf("lines %d-%d: got %q, %q; want %q", c.first, c.last, got, block, c.want)
		}
	}
}

// Patterns compile on first use, so a new release of gitleaks is checked here.
func TestEveryRuleCompiles(t *testing.T) {
	rules := defaultRules().rules
	if len(rules) < 200 {
		t.Fatalf("only %d rules", len(rules))
	}
	for _, r := range rules {
		if len(r.Keywords) == 0 || r.compiled().MatchString("") {
			t.Errorf("%s has no keyword, or matches nothing at all", r.ID)
		}
		for _, list := range r.Allowlists {
			if list.allows("Zq9", "Zq9", "Zq9") {
				t.Errorf("%s allows anything", r.ID)
			}
		}
	}
}

func BenchmarkRedact12KB(b *testing.B) {
	source, err := os.ReadFile("gate.go")
	if err != nil {
		b.Fatal(err)
	}
	answer := strings.Repeat(string(source), 4)[:12<<10]
	(&Gate{}).Redact(answer) // loads the rules
	for b.Loop() {
		(&Gate{}).Redact(answer)
	}
}
