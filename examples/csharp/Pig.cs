// Pig, the dice game. A player rolls as often as they dare, adding up the pips, and then holds and banks the
// sum; a 1 loses it. The first to the goal wins, so it pays to go first. How large a head start makes up for it?
using System;
using System.Collections.Generic;

static class Pig
{
    static int PlayTurn(Random dice, int holdAt)
    {
        int sum = 0;
        while (sum < holdAt)
        {
            int pips = dice.Next(1, 7);
            if (pips == 1)
                return 0;
            sum += pips;
        }
        return sum;
    }

    static Dictionary<string, object> Play(Request request, int seed)
    {
        var dice = new Random(seed);
        int goal = Convert.ToInt32(request.Parameters["goal"]);
        int holdAt = Convert.ToInt32(request.Settings["hold_at"]);
        int[] scores = { 0, Convert.ToInt32(request.Parameters["head_start"]) };
        for (int turn = 0;; turn++)
        {
            int player = turn % 2;
            scores[player] += PlayTurn(dice, Math.Min(holdAt, goal - scores[player]));
            if (request.Narrate)
                Console.WriteLine($"player {player + 1} has {scores[player]}");
            if (scores[player] >= goal)
                return new Dictionary<string, object> { ["outcome"] = player == 0 ? "win" : "loss", ["turns"] = turn + 1 };
        }
    }

    static void Main() => Playfarm.Serve(Play);
}
