"""Takes secrets out of a message before it is stored."""

from adapters.messages import Attachment, Incoming
from pipeline.text.secrets import mask


def without_secrets(incoming: Incoming) -> Incoming:
    found = list(incoming.masked)

    def cleaned(text: str) -> str:
        masked = mask(text)
        found.extend(masked.found)
        return masked.text

    def cleaned_inside(attachment: Attachment) -> Attachment:
        return attachment.model_copy(update={"text": cleaned(attachment.text)})

    changes = {
        "text": cleaned(incoming.text),
        "fields": {name: cleaned(value) for name, value in incoming.fields.items()},
        "attachments": tuple(map(cleaned_inside, incoming.attachments)),
    }
    return incoming.model_copy(update=changes | {"masked": tuple(dict.fromkeys(found))})
