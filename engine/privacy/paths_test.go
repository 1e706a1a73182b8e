package privacy

import (
	"strconv"
	"strings"
	"testing"
)

func checkWithheld(t *testing.T, gate *Gate, withheld, sent string) {
	t.Helper()
	for want, paths := range map[bool]string{true: withheld, false: sent} {
		for path := range strings.FieldsSeq(paths) {
			if got := gate.Withholds(path); got != want {
				t.Errorf("Withholds(%q) = %v", path, got)
			}
		}
	}
}

func TestDefaultPaths(t *testing.T) {
	checkWithheld(t, &Gate{}, `.env api/.ENV .env.local .env.production.local .env-prod deploy/prod.env .envrc .env.bak .env~
		tls/Server.PEM a.key a.p12 a.key.orig id_rsa ops/id_ed25519_deploy home/.ssh/deploy .aws/credentials .kube/config .docker/config.json
		.netrc web/.npmrc .git-credentials credentials.json config/secrets.yml secrets.prod.yaml client_secret_12.json
		terraform.tfstate terraform.tfstate.backup .credentials.json`,
		`.env.example .env.local.sample .ENV.Template example.env .env.dist .env.d.ts env.go environment.ts .env/lib/site.py
		credentials.go secrets.py secrets/store.go credentials/doc.md secrets.example.yml id_rsa.pub id_rsa_test.go key.go
		keyboard.json .docker/Dockerfile config.json client_secret.go README`)
}

func TestGlobs(t *testing.T) {
	gate, err := NewGate([]string{"*.SQL", "/top.txt", "private/", " ./docs/internal ", "data/**/*.{csv,tsv}", "testdata/real.pem"}, []string{"testdata/", ".npmrc"})
	if err != nil {
		t.Fatal(err)
	}
	checkWithheld(t, gate,
		`dump.sql a/b/Dump.Sql top.txt private/a a/private/b/c docs/internal/x.md data/x.csv data/a/b/x.tsv testdata/real.pem a.pem`,
		`a/top.txt private a/docs/internal/x.md a/data/x.csv dump.sql.go testdata/a.pem a/testdata/.env web/.npmrc`)
}

func TestAccentsMatchInEitherForm(t *testing.T) {
	gate, err := NewGate([]string{"caf\u00e9", "re\u0301sume\u0301"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	checkWithheld(t, gate, "cafe\u0301/a r\u00e9sum\u00e9", "cafe resume")
}

func TestBadGlobIsNamed(t *testing.T) {
	for _, bad := range []string{"a[", "{a,b", "", "/", "../x", "!keep.pem", `config\prod`} {
		_, neverErr := NewGate([]string{"fine", bad}, nil)
		_, allowErr := NewGate(nil, []string{bad})
		for _, err := range []error{neverErr, allowErr} {
			if err == nil || !strings.Contains(err.Error(), strconv.Quote(bad)) {
				t.Errorf("%q: got error %v", bad, err)
			}
		}
	}
}

func BenchmarkWithholds(b *testing.B) {
	gate, _ := NewGate([]string{"*.sql", "docs/internal/"}, nil)
	for b.Loop() {
		gate.Withholds("internal/backend/remote-state/client.go")
	}
}
