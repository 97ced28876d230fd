import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference

from fakeface.evaluation.intervals import accuracy_interval, paired_p_value
from fakeface.evaluation.metrics import calibration_error, classification_metrics, operating_points


@pytest.mark.parametrize("seed", range(12))
def test_metrics_match_scikit_learn_with_ties_and_unequal_classes(seed):
    random = np.random.default_rng(seed)
    labels = np.r_[0, 1, random.random(400) < random.uniform(0.1, 0.9)].astype(int)
    logits = (labels - 0.5 + random.normal(size=len(labels))).round(seed % 3)
    called = logits >= 0
    assert classification_metrics(labels, logits) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(labels, called),
            "balanced_accuracy": reference.balanced_accuracy_score(labels, called),
            "precision": reference.precision_score(labels, called),
            "recall": reference.recall_score(labels, called),
            "f1": reference.f1_score(labels, called),
            "roc_auc": reference.roc_auc_score(labels, logits),
            "pr_auc": reference.average_precision_score(labels, logits),
        }
    )
    alarms, recall, _ = reference.roc_curve(labels, logits, drop_intermediate=False)
    points = operating_points(labels, logits)
    assert points["detection_at_1pct"] == pytest.approx(recall[alarms <= 0.01].max())
    error = points["equal_error_rate"]
    assert np.interp(error - 1e-9, alarms, recall) - 1e-6 <= 1 - error
    assert np.interp(error + 1e-9, alarms, recall) + 1e-6 >= 1 - error


def test_undefined_figures_are_none():
    assert set(classification_metrics(np.array([]), np.array([])).values()) == {None}
    never_fake = classification_metrics(np.array([0, 1]), np.array([-2.0, -1.0]))
    assert (never_fake["precision"], never_fake["f1"], never_fake["roc_auc"]) == (None, 0, 1)
    only_real = classification_metrics(np.array([0, 0]), np.array([-1.0, 1.0]))
    assert (only_real["accuracy"], only_real["recall"], only_real["roc_auc"]) == (0.5, None, None)


def test_calibration_error_weighs_bins_by_their_images():
    probabilities = np.array([0.25] * 4 + [1.0] * 2)
    assert calibration_error(np.array([1, 0, 0, 0, 1, 1]), probabilities) == 0
    assert calibration_error(np.array([1, 0, 0, 0, 1, 0]), probabilities) == pytest.approx(1 / 6)


@pytest.mark.parametrize("right", [3, 129, 180, 257])
def test_interval_on_single_images_is_jeffreys(right):
    interval = accuracy_interval(np.arange(258) < right, np.arange(258))
    expected = stats.beta.ppf([0.025, 0.975], right + 0.5, 258 - right + 0.5)
    assert interval == pytest.approx(expected, abs=0.002)


def test_a_perfect_score_still_has_a_width():
    assert accuracy_interval(np.ones(258), np.arange(258)) == pytest.approx((0.99, 1), abs=0.002)


def test_more_frames_of_the_same_videos_prove_nothing_more():
    first, second, videos = np.arange(20) < 16, np.arange(20) < 13, np.arange(20).astype(str)
    many = [np.repeat(values, 50) for values in (first, second, videos)]
    assert accuracy_interval(many[0], many[2]) == pytest.approx(accuracy_interval(first, videos))
    assert paired_p_value(*many) == paired_p_value(first, second, videos) > 0.05


def test_interval_covers_the_truth_when_frames_of_a_video_agree():
    random = np.random.default_rng(0)
    covered = []
    for _ in range(100):
        groups = np.repeat(np.arange(20), random.integers(5, 30, 20))
        correct = random.random(len(groups)) < random.beta(0.8, 0.2, 20)[groups]
        low, high = accuracy_interval(correct, groups)
        covered.append(low <= 0.8 <= high)
    assert np.mean(covered) >= 0.92


@pytest.mark.parametrize(("wins", "losses"), [(1, 1), (5, 0), (12, 4), (30, 45)])
def test_paired_test_on_single_images_is_mcnemars(wins, losses):
    first = np.r_[np.ones(wins), np.zeros(losses), np.ones(100)]
    second = np.r_[np.zeros(wins), np.ones(losses), np.ones(100)]
    expected = stats.binomtest(wins, wins + losses).pvalue
    assert paired_p_value(first, second, np.arange(len(first))) == pytest.approx(expected, abs=0.01)
