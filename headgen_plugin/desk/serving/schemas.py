"""The bodies of requests and answers. `Options` has the defaults and checks their sense; this adds the limits."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from headgen_plugin.desk.bundle.attention import Attention
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.house.style import HouseStyle
from headgen_plugin.desk.serving import limits
from headgen_plugin.desk.stages.check.places import Evidence
from headgen_plugin.desk.stages.options import Case, Options
from headgen_plugin.desk.stages.results import Check, Result

Phrase = Annotated[str, Field(max_length=limits.PHRASE_CHARS)]
Headline = Annotated[str, Field(max_length=limits.HEADLINE_CHARS)]
Slots = Annotated[list[Phrase], Field(max_length=limits.SLOTS, description="Names from /v1/desk, or all.")]
Keyword = Annotated[Phrase | None, Field(description="For the slots that have keyword_within.")]
Status = Literal["ok", "busy", "degraded", "stalled", "down"]


class Body(BaseModel):
    # A misspelt "max_char" must not pass for no limit.
    model_config = ConfigDict(extra="forbid", strict=True)


class Record(Body):
    """An article with an id of your own, which its result repeats."""

    id: Annotated[str, Field(max_length=limits.ID_CHARS)] | int | None = None
    article: str

    def name(self, place: int) -> str:
        return str(place if self.id in (None, "") else self.id)


class Pair(Record):
    """An article, and a headline to check against it."""

    headline: Headline
    slots: Slots = []
    keyword: Keyword = None


def _kind(value: Any) -> str:
    return "object" if isinstance(value, dict | Record) else "text"


Item = Annotated[Annotated[str, Tag("text")] | Annotated[Record, Tag("object")], Discriminator(_kind)]


class HeadlinesRequest(Body):
    articles: list[Item] = Field(max_length=limits.ARTICLES, description="Without an id, one gets its place, from 1.")
    max_chars: int | None = Field(Options.max_chars, ge=1, le=limits.HEADLINE_CHARS)
    min_chars: int | None = Field(Options.min_chars, ge=0, le=limits.HEADLINE_CHARS)
    candidates: int = Field(Options.candidates, ge=1, le=limits.CANDIDATES)
    require: list[Phrase] = Field([], max_length=limits.REQUIRED_PHRASES, description="Phrases that must occur.")
    ban: list[Phrase] = Field([], max_length=limits.BANNED_PHRASES, description="Words that must not occur.")
    case: Case = Options.case
    grounding: bool = Field(Options.grounding, description="Take names and numbers only from the article.")
    well_formed: bool = Field(Options.well_formed, description="No repetition, dangling word or unbalanced mark.")
    boost: float = Field(Options.boost, ge=0, le=limits.BOOST, description="0.1 favours the article's words by 10%.")
    beam: int = Field(Options.beam, ge=1, le=limits.BEAM)
    length_penalty: float = Options.length_penalty
    max_tokens: int = Field(Options.max_tokens, ge=1, le=limits.MAX_TOKENS)
    only_supported: bool = Field(Options.only_supported, description="Give no headline in place of a doubtful one.")
    passage: list[tuple[int, int]] = Field(
        [], max_length=limits.PASSAGE_SPANS, description="Spans of the article to write from, in code points."
    )
    slots: Slots = []
    keyword: Keyword = None

    def options(self, style: HouseStyle | None = None) -> Options:
        return Options(**self.model_dump(exclude={"articles", "keyword"}), keyword=self.keyword or None, style=style)

    def records(self) -> list[Article]:
        records = (Record(article=item) if isinstance(item, str) else item for item in self.articles)
        return [Article(record.name(place), record.article) for place, record in enumerate(records, 1)]


class ChecksRequest(Body):
    articles: list[Pair] = Field(max_length=limits.ARTICLES, description="Without an id, one gets its place, from 1.")
    checker: Literal["auto", "words", "model"] = Field("auto", description="auto is the best that the server has.")
    ban: list[Phrase] = Field([], max_length=limits.BANNED_PHRASES, description="Breaches beside the style's own.")

    def records(self) -> list[Article]:
        return [
            Article(pair.name(n), pair.article, (pair.headline,), fields={"slots": pair.slots, "keyword": pair.keyword})
            for n, pair in enumerate(self.articles, 1)
        ]

    def style(self, served: HouseStyle | None) -> HouseStyle | None:
        """The server's style with this request's bans. It has every slot that the request names."""
        house = HouseStyle.load(served)
        for pair in self.articles:
            house.slots_named(pair.slots)
        return house.banning(Options(ban=self.ban).ban) if self.ban else served


class EvidenceRequest(Body):
    article: str
    headlines: list[Headline] = Field(max_length=limits.CANDIDATES)


class AttentionRequest(Body):
    article: str
    headlines: list[Headline] = Field(max_length=limits.CANDIDATES)
    max_chars: int | None = Field(None, ge=1, le=limits.HEADLINE_CHARS, description="The limit they were written to.")


class HeadlinesAnswer(BaseModel):
    results: list[Result]


class ChecksAnswer(BaseModel):
    results: list[Check]


class EvidenceAnswer(BaseModel):
    results: list[Evidence]


class AttentionAnswer(BaseModel):
    results: list[Attention]


class Health(BaseModel):
    status: Status = "ok"


class Refusal(BaseModel):
    detail: str
