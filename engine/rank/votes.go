package rank

import (
	"math"
	"path"
	"slices"

	"corbel/engine/index"
	"corbel/engine/index/terms"
)

const (
	// maxSeedVoters is the most seeds that vote.
	maxSeedVoters = 50
	// Of the other files, the best fileVoters vote for files and the best testVoters for tests.
	fileVoters, testVoters = 5, 10
)

// vote is what one of the best files gives to a file that is related to it.
type vote struct {
	from     index.ID
	strength float64
	// says is how a reason puts it, before the voter's name.
	says string
}

// voters returns the seeds, which share one strong voice, and then the best n
// other files, whose voices fall with their rank and their score.
func (r *Ranking) voters(n int) (voters []vote) {
	seeds := r.seeds[:min(len(r.seeds), maxSeedVoters)]
	for _, seed := range seeds {
		voters = append(voters, vote{from: seed.ID, strength: 2 / math.Sqrt(float64(len(seeds)))})
	}
	if len(r.query.words)+len(r.areas) == 0 {
		return voters
	}
	best := 0.0
	hits, _ := r.Files(len(seeds) + n)
	for rank, hit := range hits {
		if hit.Tier != Seeded {
			best = max(best, hit.Score)
			voters = append(voters, vote{from: hit.ID, strength: hit.Score / best / float64(rank+1)})
		}
	}
	return voters
}

// give adds a share of a vote to a file, if that is in the pool.
func (r *Ranking) give(v vote, p *pool, id index.ID, share float64, says string) {
	if id == v.from || r.layout.poolOf(id) != p {
		return
	}
	v.strength, v.says = v.strength*share*p.priors[r.layout.slots[id]], says
	score := r.scores[id] + v.strength
	if r.layout.poolOf(v.from) == p && r.tiers[v.from] != Seeded && r.scores[id] < r.scores[v.from] {
		score = min(score, max(r.scores[id], r.scores[v.from]*0.99)) // nothing passes a file on that file's own vote
	}
	if r.scores[id] = score; v.strength > r.backing[id].strength {
		r.backing[id] = v
	}
}

// spread gives a vote to those of ids that are in the pool. The more they are, the less it says of each.
func (r *Ranking) spread(v vote, p *pool, ids []index.ID, weight float64, says string) {
	ids = r.within(p, ids)
	for _, id := range ids {
		r.give(v, p, id, weight/math.Sqrt(float64(len(ids))), says)
	}
}

func (r *Ranking) within(p *pool, ids []index.ID) []index.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(id index.ID) bool { return r.layout.poolOf(id) != p })
}

func (r *Ranking) giveToPartners(v vote, p *pool, weight float64) {
	for _, partner := range r.history.Partners(r.snapshot.Files[v.from].Path) {
		if id, ok := r.snapshot.ID(partner.Path); ok {
			r.give(v, p, id, weight*partner.Share, "changes with")
		}
	}
}

func (r *Ranking) voteForFiles() {
	s, p := r.snapshot, &r.layout.files
	for _, v := range r.voters(fileVoters) {
		r.giveToPartners(v, p, partnerVote)
		var imported []index.ID
		for _, edge := range s.Edges(v.from) {
			imported = append(imported, s.Targets(edge.To)...)
		}
		r.spread(v, p, imported, importedVote, "imported by")
		r.spread(v, p, r.layout.beside(v.from), folderVote, "beside")
	}
}

// voteFromTests finds code through its tests, which often have a task's words where it does not.
func (r *Ranking) voteFromTests() {
	hits, _ := r.Tests(fileVoters)
	for rank, hit := range hits {
		r.giveToPartners(vote{from: hit.ID, strength: 1 / float64(rank+1)}, &r.layout.files, testedVote)
	}
}

func (r *Ranking) voteForTests() {
	s, p := r.snapshot, &r.layout.tests
	for _, v := range r.voters(testVoters) {
		beside := r.layout.beside(v.from)
		namesakes := r.namesakes(v.from)
		for _, id := range namesakes {
			r.give(v, p, id, namesakeVote/float64(len(namesakes)), "named after")
		}
		r.giveToPartners(v, p, testPartnerVote)
		r.spread(v, p, s.Importers(v.from), testImporterVote, "imports")
		r.spread(v, p, beside, testFolderVote, "beside")
	}
}

// namesakes returns the tests that are named after a file. Of several, it keeps
// those whose folders are most like the file's.
func (r *Ranking) namesakes(id index.ID) (best []index.ID) {
	name := r.snapshot.Files[id].Path
	most := -1
	subject, folder := subjectOf(name), path.Base(path.Dir(name))
	if folder == stemOf(name) {
		folder = path.Base(path.Dir(path.Dir(name)))
	}
	// A flat folder of tests names ext/math.py as test_ext_math.py.
	for i, prefix := range []string{"", folder, otherNumber(folder)} {
		for _, test := range r.layout.testsOf[terms.Of(prefix, subject)] {
			likeness := sharedFolders(name, r.snapshot.Files[test].Path) + min(i, 1)
			if own, other := r.snapshot.Files[id].Parser(), r.snapshot.Files[test].Parser(); own != nil && other != nil && own.Name() != other.Name() {
				continue
			}
			if likeness > most {
				best, most = nil, likeness
			}
			if likeness == most {
				best = append(best, test)
			}
		}
	}
	return best
}
