"""SAM 2.1's parts, called one by one, so that the tracker chooses the mask and what is remembered."""

from functools import cache, lru_cache, partial
from threading import Lock
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers.models.sam2_video.modeling_sam2_video import get_1d_sine_pe

from tapetum.box import Box
from tapetum.frame import Bgr
from tapetum.trackers.accurate.checkpoint import best_device, fastest_type, load_model
from tapetum.trackers.accurate.memory import Memory, MemoryBank

Logits = NDArray[np.float32]
"""For each pixel of a crop, the log odds that it belongs to the target."""

_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's, in RGB
_CORNERS, _NO_POINT = (2, 3), (-1,)  # SAM's labels for the points of a prompt
# While it loads, transformers changes PyTorch's default type, which two loads at once would not restore.
_LOADING = Lock()


class Features(NamedTuple):
    maps: list[Tensor]
    """(1, channels, rows, columns), at strides 4, 8 and 16."""
    places: Tensor
    """(cells, 1, 256): the position code of the last map."""


class Proposal(NamedTuple):
    logits: Logits
    quality: float
    """The IoU that the model expects of this mask."""
    presence: float
    """The log odds that the target is in the crop at all."""
    token: Tensor


class Segmenter:
    """It holds nothing of a target, so trackers share one."""

    @torch.inference_mode()
    def __init__(self, model: Any) -> None:
        """`model` is what `load_model` gives."""
        self._model, self.side = model, int(model.image_size)
        self._grid = model.get_image_wide_positional_embeddings()
        self._mean, self._deviation = (255 * torch.tensor(values) for values in (_MEAN, _DEVIATION))
        # These depend only on the crop's size, yet are worked out anew for every picture.
        encoder = model.vision_encoder
        encoder.backbone._get_pos_embed = cache(encoder.backbone._get_pos_embed)
        for code in (encoder.neck.position_encoding, model.memory_encoder.position_encoding):
            code.forward = cache(code.forward)

    @torch.inference_mode()
    def describe(self, crop: Bgr) -> Features:
        rgb = (torch.from_numpy(cv2.cvtColor(crop, cv2.COLOR_BGR2RGB)) - self._mean) / self._deviation
        found = self._model.get_image_features(rgb[None].permute(0, 3, 1, 2).to(self._grid), return_dict=True)
        maps = [
            cells.permute(1, 2, 0).unflatten(2, size)
            for cells, size in zip(found.fpn_hidden_states, self._model.backbone_feature_sizes, strict=True)
        ]
        return Features(maps, found.fpn_position_encoding[-1])

    @torch.inference_mode()
    def prompted(self, features: Features, box: Box) -> list[Proposal]:
        """Four readings of what is in `box`, in the crop's pixels. The first is the model's own choice."""
        unseen = features.maps[-1] + self._model.no_memory_embedding.view(1, -1, 1, 1)
        corners = [(box.x, box.y), (box.x + box.w, box.y + box.h)]
        decode = partial(self._decode, features, unseen, corners, _CORNERS)
        return decode(several=False) + decode(several=True)

    @torch.inference_mode()
    def recalled(self, features: Features, bank: MemoryBank) -> list[Proposal]:
        """Three readings of where the remembered target is."""
        model, coarse = self._model, features.maps[-1]
        pictures = [bank.first.picture, *bank.pictures]
        # The last code of age marks a prompted frame, and the first ones the frames just gone.
        ages = model.memory_temporal_positional_encoding[[-1, *range(len(bank.pictures))]]
        places = model.memory_encoder.position_encoding(coarse.shape, coarse.device, coarse.dtype)
        pointers, pointer_ages = self._pointers(bank)
        informed = model.memory_attention(
            current_vision_features=_cells(coarse),
            current_vision_position_embeddings=features.places,
            memory=torch.cat([*pictures, pointers]),
            memory_posision_embeddings=torch.cat([*(_cells(places) + ages), pointer_ages]),
            num_object_pointer_tokens=len(pointers),
        )
        return self._decode(
            features, informed[0, 0].T.reshape(coarse.shape), [(0, 0)], _NO_POINT, several=True
        )

    @torch.inference_mode()
    def memorise(self, features: Features, share: NDArray[np.float32], token: Tensor) -> Memory:
        """`share` is how much of each pixel is the target, from 0 to 1."""
        model, config = self._model, self._model.config
        mask = torch.from_numpy(share) * config.sigmoid_scale_for_mem_enc + config.sigmoid_bias_for_mem_enc
        picture, _ = model.memory_encoder(features.maps[-1], mask[None, None].to(self._grid))
        return Memory(_cells(picture), model.object_pointer_proj(token))

    def _pointers(self, bank: MemoryBank) -> tuple[Tensor, Tensor]:
        """The pointers, cut into pieces as wide as a picture's cells, and the code of each piece's age."""
        model = self._model
        pointers = torch.stack([*bank.pointers, bank.first.pointer])
        ages = torch.arange(1, len(pointers) + 1) / (model.config.max_object_pointers_in_encoder - 1)
        codes = get_1d_sine_pe(ages, model.hidden_dim).to(pointers)  # type: ignore[no-untyped-call]
        codes = model.temporal_positional_encoding_projection_layer(codes)
        pieces = model.hidden_dim // model.mem_dim
        return pointers.view(-1, 1, model.mem_dim), codes.repeat_interleave(pieces, 0)[:, None]

    def _decode(
        self,
        features: Features,
        coarse: Tensor,
        points: list[tuple[float, float]],
        labels: tuple[int, ...],
        several: bool,
    ) -> list[Proposal]:
        sparse, dense = self._model.prompt_encoder(
            input_points=torch.tensor([[points]], dtype=torch.float32, device=coarse.device),
            input_labels=torch.tensor([[labels]], device=coarse.device),
            input_boxes=None,
            input_masks=None,
        )
        masks, qualities, tokens, presence = self._model.mask_decoder(
            image_embeddings=coarse,
            image_positional_embeddings=self._grid,
            sparse_prompt_embeddings=sparse,
            dense_prompt_embeddings=dense,
            multimask_output=several,
            high_resolution_features=features.maps[:-1],
        )
        size = self.side, self.side
        return [
            Proposal(np.asarray(cv2.resize(mask, size), np.float32), quality, presence.item(), token)
            for mask, quality, token in zip(
                masks[0, 0].float().cpu().numpy(), qualities[0, 0].tolist(), tokens[0, 0], strict=True
            )
        ]


def _cells(image: Tensor) -> Tensor:
    """(1, channels, rows, columns) as (cells, 1, channels)."""
    return image.flatten(2).permute(2, 0, 1)


def load_segmenter(source: str, side: int) -> Segmenter:
    with _LOADING:
        return _latest_segmenter(source, side)


@lru_cache(1)
def _latest_segmenter(source: str, side: int) -> Segmenter:
    device = best_device()
    return Segmenter(load_model(source, side, device, fastest_type(device)))
