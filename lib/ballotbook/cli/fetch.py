"""ballotbook fetch"""


def fetch(*, tidied: bool = False) -> None:
    """Download every pinned source that a refit reads into the cache, checking each file's hash.

    Example: `BALLOTBOOK_MIRROR=/path/to/mirror ballotbook fetch`

    Parameters
    ----------
    tidied
        Also the hundreds of Census files from which the table in data/census/ was made.
    """
    from tqdm import tqdm

    from ballotbook.paths import cache_folder
    from ballotbook.sources.download import download, pinned_files

    files = pinned_files(with_tidied=tidied)
    for source, path in tqdm(files, unit="file", disable=None):
        download(source, path)
    print(f"{len(files)} files are in {cache_folder() / 'sources'}")
