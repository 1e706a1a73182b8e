package rank

import (
	"slices"
	"strings"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/history"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
)

const shop = `
-- shop/billing/invoice.py --
from shop.util.money import round_half

class Invoice:
    def total(self):
        return round_half(self.amount)

    def send(self, address):
        return address.strip()
-- shop/billing/retry.py --
def again(job):
    return job()
-- shop/net/client.py --
def fetch(url):
    """Tries once, and will not retry or count."""
    return url

def connect(host):
    return host.open()
-- shop/net/limits.py --
def limit(options):
    return options.retry_count
-- shop/util/money.py --
def round_half(amount):
    return amount
-- shop/util/text.py --
def parse(header):
    return header
-- shop/util/clock.py --
def now():
    return 0
-- docs/money.md --
# Sums

All money is kept in cents.
-- web/cart.ts --
export function add(item: string) {
  return item.length;
}
-- src/main/java/com/shop/orders/Store.java --
package com.shop.orders;
class Store { void save() {} }
-- src/main/java/com/shop/users/Store.java --
package com.shop.users;
class Store { void save() {} }
-- tests/test_money.py --
def test_half(): pass
-- tests/test_sums.py --
from shop.billing.invoice import Invoice
def test_sums(): pass
-- tests/test_net_limits.py --
def test_upper(): pass
-- tests/test_calendar.py --
def test_days(): pass
-- tests/fixtures/invoice.json --
{"invoice": "total retry"}
`

type fixture struct {
	*index.Snapshot
	past *history.History
}

func open(t testing.TB) fixture {
	t.Helper()
	repo := gittest.New(t, shop)
	repo.Commit("Start")
	repo.Write("shop/util/clock.py", "def now():\n    return 1\n")
	repo.Write("tests/test_calendar.py", "def test_days(): return 1\n")
	repo.Commit("Allow for daylight saving")
	past, err := history.Open(repo.Repo, nil).Current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return fixture{indextest.Snapshot(t, repo.Repo), past}
}

// best returns the first of some hits as "path: reason".
func (f fixture) best(r *Ranking, list func(int) ([]Hit, int)) string {
	hits, _ := list(1)
	if len(hits) == 0 {
		return ""
	}
	return f.Files[hits[0].ID].Path + ": " + r.Reason(hits[0].ID)
}

func TestBestFile(t *testing.T) {
	f := open(t)
	for _, c := range []struct{ name, task, want string }{
		{"a path beats a passing word", "retry", "shop/billing/retry.py: "},
		{"code comes before its docs", "money", "shop/util/money.py: "},
		{"adjacent words find an identifier", "raise the retry count", "shop/net/limits.py: mentions retry count"},
		{"other forms of a word", "parsing headers", "shop/util/text.py: "},
		{"subjects of past commits", "daylight is off", "shop/util/clock.py: past commits on"},
		{"a declared name", "round_half is wrong", "shop/util/money.py: declares round_half"},
		{"a qualified name", "Invoice.send fails", "shop/billing/invoice.py: declares Invoice.send"},
		{"a module", "cannot import shop.net.limits", "shop/net/limits.py: module shop.net.limits"},
		{"the last frame of a Python trace", `It crashes
Traceback (most recent call last):
  File "/srv/app/shop/billing/retry.py", line 2, in again
  File "/srv/app/shop/net/client.py", line 6, in connect
  File "/usr/lib/python3/site-packages/other/text.py", line 1, in other
OSError`, "shop/net/client.py: the task points at line 6"},
		{"a JavaScript trace from Windows", "TypeError\n    at add (C:\\work\\web\\cart.ts:2:15)", "web/cart.ts: the task points at line 2"},
		{"a trace of compiled TypeScript", "TypeError\n    at /srv/dist/web/cart.js:90:15", "web/cart.ts: named in the task"},
		{"a Java trace", "NullPointerException\n\tat com.shop.users.Store.save(Store.java:2)", "src/main/java/com/shop/users/Store.java: the task points at line 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, task := range []string{c.task, strings.ReplaceAll(c.task, "\n", "\r\n")} {
				r := New(f.Snapshot, f.past, task, Focus{})
				if got := f.best(r, r.Files); !strings.HasPrefix(got, c.want) {
					t.Errorf("%q: got %q, want %q", task, got, c.want)
				}
			}
		})
	}
}

// A file that has no word of the task, or that is never ranked by its words, is listed if the task has its path.
func TestSpeltPathsComeNearTheTop(t *testing.T) {
	f := open(t)
	hits, _ := New(f.Snapshot, f.past, "the total of an invoice is not that of tests/fixtures/invoice.json", Focus{}).Files(2)
	if got := f.Files[hits[1].ID].Path; got != "tests/fixtures/invoice.json" {
		t.Errorf("the second file is %s", got)
	}
}

func TestFramesOfEachLanguage(t *testing.T) {
	for frame, want := range map[string]string{
		"\t/home/ci/app/db.go:12 +0x1d":                          "/home/ci/app/db.go",
		"thread 'main' panicked at src/db.rs:12:5:":              "src/db.rs",
		"    #1 0x4f2 in connect /src/app/db.c:12:3":             "/src/app/db.c",
		"app/db.rb:12:in 'Db#connect'":                           "app/db.rb",
		"#0 /srv/app/Db.php(12): Db->connect()":                  "/srv/app/Db.php",
		"Fatal error: oops in /srv/app/Db.php on line 12":        "/srv/app/Db.php",
		`   at App.Db.Connect() in C:\app\Db.cs:line 12`:         `\app\Db.cs`,
		"\tat app.DbKt$connect$1.invoke(Db.kt:12)":               "Db.kt",
		"src/db.ts(12,5): error TS2322: the types are different": "src/db.ts",
	} {
		if !slices.ContainsFunc(pathPattern().FindAllStringSubmatch(frame, -1), func(m []string) bool { return m[2] == want && m[3] == "12" }) {
			t.Errorf("%q does not point at line 12 of %s", frame, want)
		}
	}
}

func TestBestTest(t *testing.T) {
	f := open(t)
	for task, want := range map[string]string{
		"the amount of money": "tests/test_money.py: ",
		"strip the address":   "tests/test_sums.py: imports invoice.py",
		"the options":         "tests/test_net_limits.py: named after limits.py",
		"the clock":           "tests/test_calendar.py: changes with clock.py",
	} {
		r := New(f.Snapshot, f.past, task, Focus{})
		if got := f.best(r, r.Tests); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %q, want %q", task, got, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	f := open(t)
	id, _ := f.ID("shop/net/client.py")
	for task, want := range map[string]string{
		"open the host":                       "connect",
		"open the host, shop/net/client.py:3": "fetch",
		// The trace is of another version, in which the function had other lines.
		`File "shop/net/client.py", line 2, in connect`: "connect",
	} {
		if _, got, err := New(f.Snapshot, f.past, task, Focus{}).Places(id); err != nil || got[0].Symbol != want {
			t.Errorf("%q: got %v and %v, want %s", task, got, err, want)
		}
	}
}

func TestOtherForms(t *testing.T) {
	for word, want := range map[string]string{
		"parsing": "parse", "stopped": "stop", "retried": "retry", "entries": "entry", "class": "classes", "branches": "branch", "key": "keys", "string": "strings",
	} {
		if got := otherForms(word); !slices.Contains(got, want) {
			t.Errorf("otherForms(%q) = %q, want %q among them", word, got, want)
		}
	}
}

func FuzzTask(f *testing.F) {
	shop := open(f)
	f.Add("File \"shop/net/client.py\", line 99999999999999999999, in connect\n`a::b(` İ 日本語 \xff")
	f.Fuzz(func(t *testing.T, task string) {
		r := New(shop.Snapshot, shop.past, task, Focus{})
		hits, total := r.Files(3)
		for i, hit := range hits {
			if !(hit.Score > 0) || i > 0 && hit.Score > hits[i-1].Score || r.Reason(hit.ID) == "" || total < len(hits) {
				t.Errorf("hit %d of %+v has the reason %q", i, hits, r.Reason(hit.ID))
			}
			_, places, _ := r.Places(hit.ID)
			for _, place := range places {
				place.Narrow(3)
			}
		}
	})
}
