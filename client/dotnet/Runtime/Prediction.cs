#nullable enable
using System;

namespace Tickwire
{
    /// <summary>One tick of a prediction.</summary>
    public readonly unsafe struct Step<TInput> where TInput : unmanaged
    {
        internal Step(Native.StepInfo* step) =>
            (Previous, Seconds, Tick, Replayed) = (*(TInput*)step->Previous, step->Seconds, step->Tick, step->Replayed != 0);

        /// <summary>The input of the tick before, to see whether a button has just gone down.</summary>
        public TInput Previous { get; }
        /// <summary>Of game time, in one tick.</summary>
        public double Seconds { get; }
        /// <summary>The tick in which the room is expected to use this input.</summary>
        public ulong Tick { get; }
        /// <summary>This input was predicted before. Play no sound and start no effect again.</summary>
        public bool Replayed { get; }
    }

    /// <summary>Does to one to four components of the player's own entity what the room's systems do in one tick.</summary>
    public delegate void Predictor<TA, TInput>(ref TA a, in TInput input, in Step<TInput> step)
        where TInput : unmanaged;
    public delegate void Predictor<TA, TB, TInput>(ref TA a, ref TB b, in TInput input, in Step<TInput> step)
        where TInput : unmanaged;
    public delegate void Predictor<TA, TB, TC, TInput>(ref TA a, ref TB b, ref TC c, in TInput input, in Step<TInput> step)
        where TInput : unmanaged;
    public delegate void Predictor<TA, TB, TC, TD, TInput>(ref TA a, ref TB b, ref TC c, ref TD d, in TInput input, in Step<TInput> step)
        where TInput : unmanaged;

    public static unsafe class Prediction
    {
        /// <summary>
        /// Makes smooth columns show the player's own entity ahead of the room, while it has these components. The
        /// predictor runs once for each input that is sent, and again whenever the room turns out to have disagreed.
        /// It can read the client, but not poll it or send. It replaces any earlier one. In the time of smoothing, which
        /// is 0.1 s by default, about two thirds of a correction are made up for.
        /// </summary>
        public static void Predict<TA, TInput>(this Client client, Predictor<TA, TInput> predictor, TimeSpan? smoothing = null)
            where TA : unmanaged, IComponent, IFlat
            where TInput : unmanaged, IInput, IFlat =>
            new PredictorCall(client, step => predictor(ref Row<TA>(step, 0), in *(TInput*)step->Input, new Step<TInput>(step)))
                .With<TA>().Start<TInput>(smoothing);

        public static void Predict<TA, TB, TInput>(this Client client, Predictor<TA, TB, TInput> predictor, TimeSpan? smoothing = null)
            where TA : unmanaged, IComponent, IFlat
            where TB : unmanaged, IComponent, IFlat
            where TInput : unmanaged, IInput, IFlat =>
            new PredictorCall(client, step => predictor(ref Row<TA>(step, 0), ref Row<TB>(step, 1), in *(TInput*)step->Input, new Step<TInput>(step)))
                .With<TA>().With<TB>().Start<TInput>(smoothing);

        public static void Predict<TA, TB, TC, TInput>(this Client client, Predictor<TA, TB, TC, TInput> predictor, TimeSpan? smoothing = null)
            where TA : unmanaged, IComponent, IFlat
            where TB : unmanaged, IComponent, IFlat
            where TC : unmanaged, IComponent, IFlat
            where TInput : unmanaged, IInput, IFlat =>
            new PredictorCall(client, step => predictor(ref Row<TA>(step, 0), ref Row<TB>(step, 1), ref Row<TC>(step, 2), in *(TInput*)step->Input, new Step<TInput>(step)))
                .With<TA>().With<TB>().With<TC>().Start<TInput>(smoothing);

        public static void Predict<TA, TB, TC, TD, TInput>(this Client client, Predictor<TA, TB, TC, TD, TInput> predictor, TimeSpan? smoothing = null)
            where TA : unmanaged, IComponent, IFlat
            where TB : unmanaged, IComponent, IFlat
            where TC : unmanaged, IComponent, IFlat
            where TD : unmanaged, IComponent, IFlat
            where TInput : unmanaged, IInput, IFlat =>
            new PredictorCall(client, step => predictor(ref Row<TA>(step, 0), ref Row<TB>(step, 1), ref Row<TC>(step, 2), ref Row<TD>(step, 3), in *(TInput*)step->Input, new Step<TInput>(step)))
                .With<TA>().With<TB>().With<TC>().With<TD>().Start<TInput>(smoothing);

        private static ref T Row<T>(Native.StepInfo* step, int position) where T : unmanaged => ref *(T*)step->Rows[position];
    }
}
