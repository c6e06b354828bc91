#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "sim/io/mapped_file.h"
#include "sim/io/node.h"
#include "sim/io/syntax.h"
#include "sim/io/text.h"

namespace qboard::io {
namespace {

constexpr std::size_t most_aliased_values = 1'000'000;
constexpr std::size_t characters_per_value = 64;

[[noreturn]] void refuse_nesting(const Place& place) {
    throw InputError(place, fmt::format("nesting is deeper than the limit of {} levels; flatten it", deepest_nesting));
}

/// A finished node, and its size once its aliases are expanded.
struct Subtree {
    Node node;
    std::size_t values = 1;
    std::size_t height = 0;
    /// An unquoted `<<`.
    bool is_merge_key = false;
};

/// A list or map that is still being read. A map's keys and values alternate.
struct Collection {
    Place place;
    YAML::anchor_t anchor = YAML::NullAnchor;
    Node::List children;
    std::size_t values = 1;
    std::size_t height = 1;
    /// Rising positions in `children`.
    std::vector<std::size_t> merge_keys;
};

/// The map's own keys win over those that `<<` brings, and earlier sources over later ones.
Node map_of(const Collection& collection) {
    Node::Map entries;
    std::vector<Place> places;
    Node::List sources;
    for (std::size_t i = 0; i + 1 < collection.children.size(); i += 2) {
        const Node& key = collection.children[i];
        const Node& value = collection.children[i + 1];
        if (key.is_null() || key.is_list() || key.is_map()) {
            key.fail("a key must be a name; look for a stray comma, colon or bracket");
        }
        if (!std::ranges::binary_search(collection.merge_keys, i)) {
            entries.emplace_back(key.as_text(), value);
            places.push_back(key.place());
        } else if (value.is_list()) {
            sources.insert(sources.end(), value.as_list().begin(), value.as_list().end());
        } else {
            sources.push_back(value);
        }
    }
    if (!sources.empty()) {
        std::unordered_set<std::string> taken;
        for (const auto& entry : entries) taken.insert(entry.first);
        for (const Node& source : sources) {
            for (std::size_t i = 0; i < source.as_map().size(); ++i) {
                if (!taken.insert(source.as_map()[i].first).second) continue;
                entries.push_back(source.as_map()[i]);
                places.push_back(source.key_place(i));
            }
        }
    }
    return {std::move(entries), std::move(places), collection.place};
}

class TreeBuilder : public YAML::EventHandler {
public:
    explicit TreeBuilder(Place file) : file_(std::move(file)), root_(file_) {}

    const Node& root() const { return root_; }
    Place place_at(const YAML::Mark& mark) const { return {file_.source, mark.line + 1, mark.column + 1}; }

    void OnDocumentStart(const YAML::Mark& mark) override {
        // A stray comma makes the parser report empty documents without end.
        if (mark.pos == document_start_) throw InputError(place_at(mark), "this is not valid YAML; remove it");
        document_start_ = mark.pos;
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        // An empty value's mark is that of the next token, often a line later.
        const bool follows_key = !open_.empty() && open_.back().children.size() % 2 == 1;
        attach({Node(follows_key ? open_.back().children.back().place() : place_at(mark))}, anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) throw InputError(place_at(mark), "an alias is inside its own anchor; move it out");
        aliased_values_ += found->second.values;
        if (aliased_values_ > most_aliased_values) {
            throw InputError(
                place_at(mark),
                fmt::format("aliases expand to more than the limit of {} values; use fewer", most_aliased_values));
        }
        if (open_.size() + found->second.height > deepest_nesting) refuse_nesting(place_at(mark));
        attach(found->second, YAML::NullAnchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        check_tag(mark, tag);
        const bool is_quoted = tag == "!" || tag.ends_with(":str");
        if (!is_quoted && text.find(no_break_space) != std::string::npos) {
            throw InputError(place_at(mark), "there is a non-breaking space here; type a plain space instead");
        }
        attach({Node(text, is_quoted, place_at(mark)), 1 + text.size() / characters_per_value, 0,
                !is_quoted && text == "<<"},
               anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        check_tag(mark, tag);
        if (open_.size() == deepest_nesting) refuse_nesting(place_at(mark));
        open_.push_back({place_at(mark), anchor});
    }
    void OnSequenceEnd() override { close(Node(std::move(open_.back().children), open_.back().place)); }

    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        OnSequenceStart(mark, tag, anchor, style);
    }
    void OnMapEnd() override { close(map_of(open_.back())); }

private:
    void check_tag(const YAML::Mark& mark, const std::string& tag) const {
        if (tag.size() <= 1) return;
        for (const char* type : {"str", "int", "float", "bool", "seq", "map"}) {
            if (tag == std::string("tag:yaml.org,2002:") + type) return;
        }
        throw InputError(place_at(mark), fmt::format("the tag {} has no meaning here; remove it", in_quotes(tag)));
    }

    void close(Node node) {
        const Collection done = std::move(open_.back());
        open_.pop_back();
        attach({std::move(node), done.values, done.height}, done.anchor);
    }

    void attach(Subtree tree, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) anchors_.insert_or_assign(anchor, tree);
        if (!open_.empty()) {
            Collection& parent = open_.back();
            parent.values += tree.values;
            parent.height = std::max(parent.height, tree.height + 1);
            if (tree.is_merge_key) parent.merge_keys.push_back(parent.children.size());
            parent.children.push_back(std::move(tree.node));
        } else if (!tree.node.is_null()) {
            if (!root_.is_null()) tree.node.fail("a second YAML document starts here; keep one document in a file");
            root_ = std::move(tree.node);
        }
    }

    Place file_;
    Node root_;
    std::vector<Collection> open_;
    std::unordered_map<YAML::anchor_t, Subtree> anchors_;
    std::size_t aliased_values_ = 0;
    int document_start_ = -1;
};

/// The parser ends a file at one control character and reads another as an escape, misses a lone carriage return, and
/// queues any number of opening brackets before it reports the first.
std::string screened(std::string_view original, const std::string& source) {
    constexpr std::size_t most_open_brackets = 10'000;
    std::string text(without_byte_order_mark(original));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return text;
    std::size_t open_brackets = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto c = static_cast<unsigned char>(text[i]);
        if (c == '\r' && text[i + 1] != '\n') text[i] = '\n';
        if (c < ' ' && c != '\n' && c != '\r' && c != '\t') {
            throw InputError(place_in(source, text, i), "a control character is here; give a YAML text file, in UTF-8");
        }
        if ((c == '[' || c == '{') && ++open_brackets > most_open_brackets) refuse_nesting(place_in(source, text, i));
        if ((c == ']' || c == '}') && open_brackets > 0) --open_brackets;
    }
    return text;
}

std::string_view cure_for(const YAML::Exception& error, std::string_view text) {
    const std::size_t offset = std::min<std::size_t>(std::max(error.mark.pos, 0), text.size());
    const std::string_view line = text.substr(text.substr(0, offset).rfind('\n') + 1);
    if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
        return "indent with spaces, not tabs";
    }
    if (text.substr(0, offset).find(no_break_space) != std::string_view::npos) {
        return "type plain spaces in place of the non-breaking ones";
    }
    if (error.msg == YAML::ErrorMsg::UNKNOWN_ANCHOR)
        return "define it earlier with &, or quote text that starts with *";
    return "check the indentation, brackets and quotes up to here";
}

}  // namespace

Node parse_yaml(std::string_view text, const std::string& source) {
    check_document_size(text, source);
    std::istringstream stream(screened(text, source));
    TreeBuilder builder(place_of(source));
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& error) {
        throw InputError(builder.place_at(error.mark),
                         fmt::format("not valid YAML ({}); {}", error.msg, cure_for(error, stream.view())));
    }
    return builder.root();
}

Node read_yaml(const std::filesystem::path& path) { return parse_yaml(MappedFile(path).text(), path); }

}  // namespace qboard::io
