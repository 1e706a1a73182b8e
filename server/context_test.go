package server_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"corbel/engine/git/gittest"
)

func (s session) context(arguments map[string]any) string {
	s.t.Helper()
	data, err := json.Marshal(arguments)
	check(s.t, err)
	answer, _, _ := strings.Cut(s.call("context", string(data)), "checkout: ")
	return answer
}

func codeOf(pack string) string {
	_, code, _ := strings.Cut(pack, "\nsince: ")
	return strings.TrimSpace(code)
}

// Whatever the budget, a pack keeps to it, and each numbered line is that line of its file.
func TestContextKeepsToItsBudget(t *testing.T) {
	const seed = 3
	random := rand.New(rand.NewPCG(seed, 0))
	words := strings.Fields("order price stock basket refund coupon invoice parcel ledger vendor tariff quota")
	word := func() string { return words[random.IntN(len(words))] }
	repo, sources := gittest.New(t, "-- AGENTS.md --\nBe brief.\n-- pytest.ini --\n[pytest]\n"), map[string][]string{}
	writeFile := func(i int) {
		var text strings.Builder
		for f := range 1 + random.IntN(5) {
			fmt.Fprintf(&text, "def %s_%d():\n", word(), f)
			for range 1 + random.IntN(1+random.IntN(150)) {
				fmt.Fprintf(&text, "    %s = %s(%d)\n", word(), word(), random.IntN(99))
			}
		}
		name := fmt.Sprintf("%s/%s_%d.py", words[i%4], []string{"code", "code", "test"}[i%3], i)
		repo.Write(name, text.String())
		sources[name] = strings.Split(text.String(), "\n")
	}
	for i := range 45 {
		writeFile(i)
	}
	repo.Commit("Start")
	for i := range 14 {
		writeFile(i)
	}
	s, numbered := connect(t, repo.Root), regexp.MustCompile(`^(\d+)\|(.*)`)
	for round := range 40 {
		budget := 300 + random.IntN(1+random.IntN(7700))
		arguments := map[string]any{"task": word() + " " + word(), "budget": budget, "limit": 1 + random.IntN(40)}
		arguments["targets"] = [][]string{nil, {"diff"}, {"order"}, {"price/code_1.py"}}[round%4]
		pack := s.context(arguments)
		if len(pack) > budget*35/10 || codeOf(pack) == "" || !strings.Contains(pack, "Files, best first:") {
			t.Fatalf("seed %d, %v gave %d bytes:\n%s", seed, arguments, len(pack), pack)
		}
		if strings.Contains(pack, "review item") {
			contains(t, pack, "shown; raise budget", "!shown; raise limit")
		}
		var lines []string
		for line := range strings.SplitSeq(pack, "\n") {
			if name, _, _ := strings.Cut(line, ": "); sources[name] != nil {
				lines = sources[name]
			} else if m := numbered.FindStringSubmatch(line); m != nil {
				if n, _ := strconv.Atoi(m[1]); lines[n-1] != m[2] {
					t.Fatalf("seed %d, %v: %q should read %q", seed, arguments, line, lines[n-1])
				}
			}
		}
		arguments["since"] = codeOf(pack)
		contains(t, s.context(arguments), "Nothing to read again", codeOf(pack), "!|", "!Changed (")
	}
}

func TestContextSince(t *testing.T) {
	const pay, refund = "def pay(card):\n    return card.charge()\n", "def refund(card):\n    return card.credit()\n"
	repo := gittest.New(t, "-- AGENTS.md --\nBe brief.\n-- card.py --\nclass Card: pass\n-- pay.py --\n"+pay+refund)
	s := connect(t, repo.Root)
	arguments := map[string]any{"task": "pay or refund a card"}
	again := func() string {
		pack := s.context(arguments)
		arguments["since"] = codeOf(pack)
		return pack
	}
	contains(t, again(), "card.charge()", "card.credit()", "class Card", "AGENTS.md")

	repo.Write("pay.py", "import os\n"+pay+strings.Replace(refund, "credit", "undo", 1))
	contains(t, again(), "5|    return card.undo()", "see pay 2-3", "!card.charge()", "!class Card", "!AGENTS.md")

	repo.Write("AGENTS.md", "Be kind.\n")
	s = connect(t, repo.Root) // a code needs no record behind it
	contains(t, again(), "AGENTS.md (1 line)", "!card.undo()", "!class Card")

	arguments["since"] = arguments["since"].(string)[3:]
	contains(t, s.context(arguments), "error: since is not the code of a pack")
}

func TestContextPassesThePrivacyGate(t *testing.T) {
	token, password := "ghp_"+"x7Kq2mZp9Lw4Rt8Yb3Nc6Vd1Hf5Jg0SaUeQi", "hunter"+"Q7x2Zp9Lw4Rt"
	repo := gittest.New(t, "-- .env --\nDEPLOY="+password+"\n-- deploy.py --\ndef deploy():\n    return login('"+token+"')\n")
	repo.Commit("Start")
	repo.Write(".env", "DEPLOY="+password+"\nMORE=1\n")
	repo.Write("deploy.py", "def deploy(key='"+token+"'):\n    return 1\n")
	s := connect(t, repo.Root)
	for _, arguments := range []string{`{"task": "deploy, see ./.env"}`, `{"targets": [".env", "deploy"]}`, `{"task": "diff"}`, `{"task": "deploy ` + token + `"}`} {
		for _, answer := range []string{s.call("context", arguments), s.callJSON("context", arguments)} {
			contains(t, strings.ToLower(answer), "deploy.py", "withheld", "!"+strings.ToLower(token[4:]), "!"+strings.ToLower(password))
		}
	}
}

func TestContextIgnoresHowAFileIsSaved(t *testing.T) {
	const source = "# Sends the parcel.\ndef ship(parcel):\n    return parcel\n"
	repo := gittest.New(t, "-- ship.py --\n"+source)
	s := connect(t, repo.Root)
	ask := func() string {
		pack, _, _ := strings.Cut(s.context(map[string]any{"task": "parcel"}), "since: ")
		return pack
	}
	clean := ask()
	repo.Write("ship.py", "\ufeff"+strings.ReplaceAll(source, "\n", "\r\n"))
	contains(t, ask(), clean, "1|# Sends the parcel.\n")
}

func TestContextCutsLongLines(t *testing.T) {
	repo := gittest.New(t, "-- rates.py --\nRATES = ["+strings.Repeat("1, ", 50_000)+"]\n")
	answer := connect(t, repo.Root).callJSON("context", `{"task": "rates"}`)
	if !strings.Contains(answer, "RATES = [1, 1") || len(answer) > 2000 {
		t.Errorf("the answer has %d bytes: %.500s", len(answer), answer)
	}
}

func TestContextFollowsTheNeverSendSetting(t *testing.T) {
	repo := gittest.New(t, "-- .corbel/project.json --\n{\"privacy\": {\"neverSend\": [\"rates.py\"]}}\n-- rates.py --\ndiscount = 1\n")
	s := connect(t, repo.Root)
	contains(t, s.context(map[string]any{"task": "discount"}), "Nothing matches")
	repo.Write(".corbel/project.json", "{}\n")
	contains(t, s.context(map[string]any{"task": "discount"}), "1|discount = 1")
}
