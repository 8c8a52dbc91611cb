package change

import (
	"slices"
	"strings"

	"assay/internal/engine/git"
)

func authorsOf(commit git.Commit) []git.Person {
	people := []git.Person{commit.Author, commit.Committer}
	for _, coAuthor := range commit.Trailers("Co-authored-by") {
		people = append(people, personIn(coAuthor))
	}
	return people
}

// personIn reads "Name <email>", or either alone. Git allows names, such as "Family, Given", that a mail header does not.
func personIn(trailer string) git.Person {
	name, rest, bracketed := strings.Cut(trailer, "<")
	email, _, _ := strings.Cut(rest, ">")
	if words := strings.Fields(name); !bracketed && strings.Contains(name, "@") {
		name, email = strings.Join(words[:len(words)-1], " "), words[len(words)-1]
	}
	return git.Person{Name: strings.Trim(name, "\"@ \t"), Email: strings.Trim(email, "@ \t")}
}

func withAuthors(known []git.Person, people ...git.Person) []git.Person {
	for _, person := range people {
		if person != Committer() && !slices.Contains(known, person) {
			known = append(known, person)
		}
	}
	return known
}

// Committer is who the server's own commits are by. They make nobody an author.
func Committer() git.Person { return git.Person{Name: "Assay", Email: "assay@assay.invalid"} }
