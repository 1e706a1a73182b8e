package rule

import (
	"maps"
	"path"
	"slices"

	"corbel/engine/index"
)

// Compare judges head by its own rules and by those of base. A violation is New if
// base does not have it, whatever either baseline says. moved gives, by their paths
// in base, the files that head has elsewhere.
func Compare(base, head *index.Snapshot, moved map[string]string) *Report {
	report := *Check(head)
	report.Violations, report.Outcomes = slices.Clone(report.Violations), slices.Clone(report.Outcomes)
	old, moved := map[Key]bool{}, withFolders(head, moved)
	remember := func(r *Report) {
		for _, v := range r.Violations {
			old[v.Key], old[v.moved(moved)] = true, true
		}
	}
	remember(Check(base))
	if !maps.EqualFunc(base.Declared.Files, head.Declared.Files, slices.Equal) {
		remember(judgeAll(base.Declaring(head.Declared)))
		former := renames{base, head, moved}.formerPlan()
		report.addFormer(judgeAll(former), old)
		report.Weakened = weakened(former, head, moved)
	}
	for i := range report.Violations {
		report.Violations[i].New = !old[report.Violations[i].Key]
	}
	return &report
}

// addFormer adds the new violations of the base's rules that the present ones miss or go easy on.
func (r *Report) addFormer(former *Report, old map[Key]bool) {
	at := map[Key]int{}
	for i, v := range r.Violations {
		at[v.Key] = i
	}
	for _, v := range former.Violations {
		v.ByBase = true
		switch i, known := at[v.Key]; {
		case old[v.Key] || known && (r.Violations[i].blocks() || !v.blocks()):
			continue
		case known:
			r.Violations[i] = v
		default:
			r.Violations = append(r.Violations, v)
		}
		i := slices.IndexFunc(former.Outcomes, func(o Outcome) bool { return o.Rule.ID == v.Rule && o.State == Violated })
		if o := former.Outcomes[i]; !slices.ContainsFunc(r.Outcomes, func(have Outcome) bool { return have.ByBase && have.Rule == o.Rule }) {
			o.ByBase = true
			r.Outcomes = append(r.Outcomes, o)
		}
	}
	r.sort()
}

func (k Key) moved(moved map[string]string) Key {
	for _, name := range []*string{&k.From, &k.To} {
		if now, ok := moved[*name]; ok {
			*name = now
		}
	}
	return k
}

// withFolders adds the folders that have gone where their files went, as packages are named by those.
func withFolders(head *index.Snapshot, moved map[string]string) map[string]string {
	all := map[string]string{}
	for _, was := range slices.Sorted(maps.Keys(moved)) {
		if all[was] = moved[was]; !head.IsDir(path.Dir(was)) {
			all[path.Dir(was)] = path.Dir(moved[was])
		}
	}
	return all
}
