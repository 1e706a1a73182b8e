package rank

// The weights are the same for every repository. One unit is the score of the
// file whose text matches a task best.

// Matching words.
const (
	// The constants of BM25: how soon repeats stop counting, and how much length does.
	saturation = 1.2
	lengthPull = 0.75

	pairWeight       = 0.3
	identifierWeight = 0.2
	pathWeight       = 0.5
	namesWeight      = 0.2
	subjectsWeight   = 0.5
	churnWeight      = 0.3
	// folderShare is what a word of a folder counts, beside one of the file's name.
	folderShare = 0.5
	// titleStress is what a word of a report's first line counts, beside one of its body.
	titleStress = 4.0
	// testShare is what a test's own match counts, beside the votes that it gets.
	testShare = 0.5
)

// What a task points at.
const (
	namedPath   = 1.0
	namedModule = 0.3
	namedSymbol = 0.3
	// plainShare is what a quoted word counts, beside a name that can only be code.
	plainShare = 0.5
)

// Votes of the best files for other files.
const (
	partnerVote  = 0.2
	importedVote = 0.1
	importerVote = 0.1
	folderVote   = 0.05
)

// Votes of the best files for tests.
const (
	namesakeVote     = 1.0
	testPartnerVote  = 1.0
	testImporterVote = 0.5
	testFolderVote   = 0.3
)
